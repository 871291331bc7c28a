"""OSPFv3's effect on the router."""

from collections.abc import Iterator
from dataclasses import replace

from orchestrator.ios.features import ospfv3 as ios
from orchestrator.ios.features.keychain import keys_of, secret_of
from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf.process import DEFAULT_ROUTE, MAX_METRIC, SHUTDOWN
from orchestrator.ios.features.system import IPV6_ROUTING
from orchestrator.ios.tree import Block, Config, Entry
from orchestrator.router.feature import Feature
from orchestrator.router.features.ospf.links import LOOPBACK, Link, link_of, router_id
from orchestrator.router.features.ospf.shared import Dialect, Process, filter_settings
from orchestrator.router.features.ospf.table import KINDS
from orchestrator.router.features.policy.compiler import Policy
from orchestrator.router.frr import RESTART, ZEBRA, Setting
from orchestrator.router.instance import Router
from orchestrator.router.members import ospf6_members
from orchestrator.router.plan import Twin, Want, stand_in, twin_of, under
from orchestrator.router.rib import Route

OSPF6D = "ospf6d"
DIALECT = Dialect(6, OSPF6D, "ospf6", ios.REDISTRIBUTE, ios.DISTRIBUTE_LIST, area.RANGE6)
_CODES = {"O": "O", "IA": "OI"}


def links(config: Config, process: Block) -> list[Link]:
    return [link_of(process, each, member.args["area"], ios.LINK) for each, member in ospf6_members(config)]


def device_of(router: Router, link: Link) -> str:
    return twin_of(router.links, link.name) if link.network == LOOPBACK else router.links.device(link.name)


class Ospfv3(Feature):
    def plan(self) -> Iterator[Want]:
        config = self.router.config
        block = ios.process_block(config)
        if block is None or block.has(SHUTDOWN) or not config.has(IPV6_ROUTING):
            return
        if (chosen := router_id(config, block)) is None:
            return
        process, members = Process(self.router, DIALECT, block), links(config, block)
        lines = [
            *process.start(chosen),
            # Changed in place, ospf6d keeps stale paths between its areas.
            *(process.line(entry.text, RESTART) for entry in block.all(area.STUB)),
            *process.areas(),
            *self._options(process),
            *(each for link in members for each in self._link(block, link)),
            *process.externals(process.sources()),
            *process.default_route(block.one(DEFAULT_ROUTE)),
        ]
        yield from process.policy.settings
        yield from lines
        policy = Policy(self.router, ZEBRA)
        twins = [device_of(self.router, link) for link in members if link.network == LOOPBACK]
        yield from filter_settings(DIALECT, policy, process.inbound(policy, twins))

    def _options(self, process: Process) -> Iterator[Setting]:
        block = process.block
        if (entry := block.one(MAX_METRIC)) and "seconds" not in entry.args:
            yield process.line("stub-router administrative")
        for entry in block.all(ios.SUMMARY):
            tag = f" tag {entry.args['tag']}" if "tag" in entry.args else ""
            options = " no-advertise" if "not-advertise" in entry.args else tag
            yield process.line(f"summary-address {entry.args['prefix']}{options}", RESTART)

    def _link(self, block: Entry, link: Link) -> Iterator[Want]:
        device, links = device_of(self.router, link), self.router.links
        if link.network == LOOPBACK:
            if not links.is_up(link.name):
                return
            yield Twin(device, tuple(each.ip for each in links.addresses6(link.interface)))
        line, looped = under(OSPF6D, f"interface {device}"), link.interface.kind == "Loopback"
        values = {
            "network": "broadcast" if looped else link.network,
            "cost": link.cost,
            "priority": link.priority,
        }
        values |= {"hello-interval": link.hello, "dead-interval": link.dead}
        values |= {"retransmit-interval": link.retransmit, "transmit-delay": link.delay}
        values |= {"instance-id": link.interface.entry.value(ios.MEMBER, "instance", 0)}
        yield from (line(f"ipv6 ospf6 {name} {value}", slot=name) for name, value in values.items())
        if link.mtu_ignore:
            yield line("ipv6 ospf6 mtu-ignore")
        if link.passive or looped:
            yield line("ipv6 ospf6 passive")
        elif secret := self._secret(block, link):
            yield line(f"ipv6 ospf6 authentication key-id 1 hash-algo hmac-sha-256 key {secret}")
        yield line(f"ipv6 ospf6 area {link.area}", RESTART)

    def _secret(self, block: Entry, link: Link) -> str | None:
        """Neighbours meet if all that IOS would compare is equal."""
        entry = link.interface.entry.one(ios.AUTHENTICATION) or area.of_area(
            block, area.AUTHENTICATION6, link.area
        )
        if entry is None or "null" in entry.args:
            return None
        if "chain" in entry.args:
            return stand_in(keys_of(self.router.config, entry.args["chain"])[-1:] or self.router.name)
        return stand_in(entry.args["spi"], entry.args["algorithm"], secret_of(entry).lower())

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        block = ios.process_block(self.router.config)
        if version != 6 or block is None:
            return routes
        table = self.router.frr.json(OSPF6D, "show ipv6 ospf6 route detail").get("routes", {})

        def typed(route: Route) -> Route:
            own = table.get(str(route.prefix), {})
            kind = {"Inter-Area": "IA", "External-1": "E1", "External-2": "E2"}.get(own.get("pathType"), "O")
            via = f"ospf {block.args['process']}"
            return replace(
                route, code=_CODES.get(kind, f"O{kind}"), kind=f"type {KINDS[kind]}", known_via=via
            )

        return [typed(route) if route.protocol == "ospf" else route for route in routes]

    def fingerprint(self) -> object:
        if OSPF6D not in self.router.frr.running:
            return None
        neighbours = self.router.frr.json(OSPF6D, "show ipv6 ospf6 neighbor").get("neighbors", [])
        return [(each["neighborId"], each["state"], each["ifState"]) for each in neighbours]


FEATURE = Ospfv3
