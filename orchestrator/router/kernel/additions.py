"""What IOS has and FRR lacks, put straight into the kernel: summaries' routes, and copies of addresses."""

from collections.abc import Iterable, Iterator, Sequence
from ipaddress import IPv4Address

from orchestrator.ios.features.interface import NULL
from orchestrator.router.faults import Refused
from orchestrator.router.frr import Frr
from orchestrator.router.links import Links
from orchestrator.router.plan import Addition, Device, IpCommand, Twin
from orchestrator.router.rib import Address, Route
from orchestrator.router.system import System

_OWN = "proto 78"
_CREATE = "link add "
_FIRST_PEER = IPv4Address("127.1.0.0")


class Additions:
    def __init__(self, system: System, links: Links, frr: Frr) -> None:
        self._system, self._links, self._frr = system, links, frr
        self._installed: dict[str, Route] = {}
        self._peers: dict[Address, IPv4Address] = {}
        self._made: list[IpCommand] = []

    @property
    def routes(self) -> Iterable[Route]:
        return self._installed.values()

    def apply(self, wanted: Sequence[Addition]) -> None:
        """What is no longer wanted is removed."""
        commands = dict.fromkeys(command for each in wanted for command in self._commands(each))
        routes = {self._key(each): each for each in wanted if isinstance(each, Route)}
        gone = [each.undo for each in reversed(self._made) if each not in commands]
        # What went with its link is gone already.
        self._try(gone + [f"route del {key}" for key in self._installed if key not in routes])
        self._make(list(commands))
        # A next hop may be on a link that has just gone down; its protocol will soon withdraw it.
        self._try(f"route replace {key} {self._hops(route)}" for key, route in routes.items())
        self._installed = routes

    def _make(self, commands: list[IpCommand]) -> None:
        made = set(self._made)
        new = [each for each in commands if each not in made]
        creations = [each.text for each in new if each.text.startswith(_CREATE)]
        self._made = commands
        try:
            self._system.batch("ip", creations)
            self._frr.introduce(text.removeprefix(_CREATE).split()[0] for text in creations)
            self._system.batch("ip", [each.text for each in new if each.text not in creations])
        except Refused:
            self._try(each.undo for each in reversed(new))
            self._made = [each for each in commands if each in made]
            raise

    def _try(self, commands: Iterable[str]) -> None:
        if script := "".join(f"{command}\n" for command in commands if command):
            self._system.run(["ip", "-force", "-batch", "-"], script, check=False)

    def _commands(self, wanted: Addition) -> Iterator[IpCommand]:
        if isinstance(wanted, IpCommand):
            yield wanted
        elif isinstance(wanted, Device):
            yield IpCommand(f"{_CREATE}{wanted.name} {wanted.words}", f"link del {wanted.name}")
        elif isinstance(wanted, Twin):
            yield from self._commands(Device(wanted.name, "up type ifb"))
            for words in (f"{self._with_peer(each)} dev {wanted.name}" for each in wanted.addresses):
                yield IpCommand(f"address add {words}", f"address del {words}")

    def _with_peer(self, address: Address) -> str:
        """A peer that is never routed, so that the address brings no connected route to redistribute."""
        if address.version == 6:
            return f"{address}/64" if address.is_link_local else f"{address} peer fe80::ffff/128"
        peer = self._peers.setdefault(address, _FIRST_PEER + len(self._peers))
        return f"{address} peer {peer}/32 scope host"

    @staticmethod
    def _key(route: Route) -> str:
        # Zebra reads the top byte as the distance.
        words = f"{route.prefix} {_OWN} metric {route.rank << 24 | min(route.metric, 0xFFFFFF)}"
        return f"blackhole {words}" if route.paths[0].interface == NULL else words

    def _hops(self, route: Route) -> str:
        hops = (hop for path in route.paths if path.interface != NULL for hop in path.resolved)
        return " ".join(f"nexthop via {ip} dev {self._links.device(name)}" for ip, name in hops)
