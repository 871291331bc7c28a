"""What IOS has and FRR lacks, put straight into the kernel: summaries' routes, and copies of addresses."""

from collections.abc import Sequence
from ipaddress import IPv4Address

from orchestrator.ios.features.interface import NULL
from orchestrator.router.device import Router
from orchestrator.router.faults import Refused
from orchestrator.router.feature import Feature
from orchestrator.router.rib import Address, Route

_OWN = "proto 78"
_CREATE = "link add "
_FIRST_PEER = IPv4Address("127.1.0.0")


def twin_of(router: Router, name: str) -> str:
    return f"{router.links.device(name)}h"


class Kernel(Feature):
    """Features say what they want while they give their settings; what none wants any more is removed."""

    order = 10

    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._routes: list[Route] = []
        self._installed: dict[str, Route] = {}
        self._peers: dict[Address, IPv4Address] = {}
        self._made: dict[str, str] = {}
        self._wanted: dict[str, str] = {}

    def apply(self) -> None:
        self._routes, self._wanted = [], {}

    def want_route(self, route: Route) -> None:
        """Zebra takes it for the kernel's, at its distance."""
        self._routes.append(route)

    def want(self, command: str, undo: str = "") -> None:
        """A command of `ip`, which runs once."""
        self._wanted[command] = undo

    def want_device(self, device: str, words: str) -> None:
        """It is made before any other command runs."""
        self.want(f"{_CREATE}{device} {words}", f"link del {device}")

    def want_twin(self, name: str, addresses: Sequence[Address]) -> str:
        """A device that holds a loopback's addresses as host addresses.

        Each has a peer that is never routed, so that it brings no connected route to redistribute.
        """
        device = twin_of(self.router, name)
        self.want_device(device, "up type ifb")
        for address in addresses:
            if address.version == 4:
                peer = self._peers.setdefault(address, _FIRST_PEER + len(self._peers))
                words = f"{address} peer {peer}/32 scope host"
            else:
                words = f"{address}/64" if address.is_link_local else f"{address} peer fe80::ffff/128"
            self.want(f"address add {words} dev {device}", f"address del {words} dev {device}")
        return device

    def configured(self, daemons: set[str]) -> None:
        routes = dict(self._spelled(route) for route in self._routes)
        gone = [
            undo for command, undo in reversed(self._made.items()) if undo and command not in self._wanted
        ]
        gone += [f"route del {route}" for route in self._installed if route not in routes]
        if gone:
            # What went with its link is gone already.
            self.router.system.run(["ip", "-force", "-batch", "-"], "\n".join(gone) + "\n", check=False)
        new = [command for command in self._wanted if command not in self._made]
        creations = [command for command in new if command.startswith(_CREATE)]
        before, self._made = self._made, dict(self._wanted)
        try:
            self.router.system.batch("ip", creations)
            self.router.frr.introduce(command.removeprefix(_CREATE).split()[0] for command in creations)
            self.router.system.batch("ip", [command for command in new if command not in creations])
        except Refused:
            undo = "".join(f"{self._wanted[command]}\n" for command in reversed(new))
            self.router.system.run(["ip", "-force", "-batch", "-"], undo, check=False)
            self._made = {command: undo for command, undo in before.items() if command in self._wanted}
            raise
        if routes:
            # A next hop may be on a link that has just gone down; its protocol will soon withdraw it.
            commands = "".join(f"route replace {route} {hops}\n" for route, hops in routes.items())
            self.router.system.run(["ip", "-force", "-batch", "-"], commands, check=False)
        self._installed = {self._spelled(route)[0]: route for route in self._routes}

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        table = {route.prefix: route for route in routes}
        # Features read the table while they give their settings, when not all have said what they want.
        for route in self._installed.values():
            rival = table.get(route.prefix)
            if route.prefix.version == version and (rival is None or rival.distance >= route.distance):
                table[route.prefix] = route
        return list(table.values())

    def _spelled(self, route: Route) -> tuple[str, str]:
        # Zebra reads the top byte as the distance, and a tie must go to the copy.
        tail = f"{route.prefix} {_OWN} metric {(route.distance - 1) << 24 | min(route.metric, 0xFFFFFF)}"
        if route.paths[0].interface == NULL:
            return f"blackhole {tail}", ""
        hops = (hop for path in route.paths for hop in path.resolved)
        return tail, " ".join(f"nexthop via {ip} dev {self.router.links.device(name)}" for ip, name in hops)


FEATURE = Kernel
