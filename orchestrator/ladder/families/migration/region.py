"""The configs of a region that is to move, and the writes that move it."""

from dataclasses import dataclass
from ipaddress import IPv4Network

from orchestrator.ladder.companies import Company
from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.migration.puzzle import GATEWAY, ISIS, RIP, STATIC, Puzzle
from orchestrator.ladder.network import Network, Port, Router, masked, wildcarded
from orchestrator.ladder.protocols import OSPF_POINT_TO_POINT, OSPF_PROCESS, run_isis, run_ospf

FILTER = "ip access-list extended INFRASTRUCTURE"

_REDISTRIBUTED = {STATIC: "redistribute static", RIP: "redistribute rip", ISIS: "redistribute isis"}


@dataclass(frozen=True)
class Hidden:
    """A site whose LAN the backbone knows only by the gateway's address for it."""

    node: int
    seen_as: IPv4Network


@dataclass
class Region:
    company: Company
    area: int
    puzzle: Puzzle
    # In the order of the graph's nodes, and of its arcs.
    routers: list[Router]
    ports: list[Port]
    hidden: Hidden | None
    # What each router needs beside its OSPF process.
    extras: dict[int, list[str]]

    @property
    def kind(self) -> str:
        return self.puzzle.routing.kind

    @property
    def open_sites(self) -> list[Router]:
        return [
            r for n, r in enumerate(self.routers) if r.lan and not (self.hidden and n == self.hidden.node)
        ]

    def networks(self, node: int) -> list[str]:
        own = [self.routers[node].home] if self.hidden and node == self.hidden.node else []
        return [f"network {wildcarded(each)} area {self.area}" for each in (self.company.block, *own)]

    def removal(self, node: int) -> list[str]:
        router = self.routers[node]
        lines = [
            f"no {head}"
            for head in router.blocks
            if head.startswith(("ip route", "router isis", "router rip"))
        ]
        return lines + ([OSPF_PROCESS, f" no {_REDISTRIBUTED[self.kind]}"] if node == GATEWAY else [])

    def start(self, node: int) -> list[str]:
        lines = self.networks(node)
        if self.hidden and node == GATEWAY:
            lines.insert(
                0, f"area {self.area} range {masked(self.routers[self.hidden.node].home)} not-advertise"
            )
        return [*self.extras.get(node, ()), OSPF_PROCESS, *(f" {line}" for line in lines)]

    def writes(self) -> list[tuple[Router, list[str]]]:
        starts = [(self.routers[node], self.start(node)) for node in self.puzzle.starts]
        return starts + [(self.routers[node], self.removal(node)) for node in self.puzzle.removals]

    def path(self, source: int, target: int) -> list[int]:
        """The arcs that traffic takes in the end."""
        routing = self.puzzle.routing
        return routing.path(routing.ospf(routing.everyone)[target], source, target)


def build(
    draw: Draw, network: Network, company: Company, area: int, puzzle: Puzzle, uplink: Router, *, nat: bool
) -> Region:
    routing, graph = puzzle.routing, puzzle.routing.graph
    hidden = Hidden(draw.between(1, graph.size - 1), IPv4Network(f"10.255.{area}.1/32")) if nat else None
    if hidden:
        company.lans[-hidden.node] = IPv4Network(f"192.168.{2 * area}.0/24")
    gateway = network.router(f"{company.name}-GW")
    routers = [gateway, *company.sites(draw, network, graph.size - 1)]
    cables = {
        link: network.cable(routers[a], routers[b], next(company.links))
        for link, (a, b) in draw.shuffled(enumerate(graph.links))
    }
    ports = [end for link in range(len(cables)) for end in cables[link].ends]
    region = Region(company, area, puzzle, routers, ports, hidden, {})
    {STATIC: _static, RIP: _rip, ISIS: _isis}[routing.kind](region)
    for router in routers[1:]:
        router.ports[0].lines.append(OSPF_POINT_TO_POINT)
    for port, cost in zip(ports, routing.new, strict=True):
        port.lines += [OSPF_POINT_TO_POINT, f"ip ospf cost {cost}"]
    for arc in puzzle.checked:
        ports[arc ^ 1].lines.append("ip verify unicast source reachable-via rx allow-default")
    outside = network.cable(gateway, uplink)
    for port in outside.ends:
        run_ospf(port)
    gateway.add(
        OSPF_PROCESS,
        f"router-id {outside.a.address.ip}",
        f"summary-address {masked(company.block)}",
        f"{_REDISTRIBUTED[routing.kind]} subnets",
    )
    if hidden:
        _translate(region, hidden, outside.a)
    return region


def protect(draw: Draw, region: Region) -> None:
    """Puts a filter that stops OSPF on a link which traffic must take in the end."""
    arc = draw.pick(region.path(*draw.some(range(len(region.routers)), 2)))
    port, links = region.ports[arc], IPv4Network((region.ports[arc].address.ip, 24), strict=False)
    port.router.add(
        FILTER,
        *["permit udp any any eq rip"] * (region.kind == RIP),
        "permit icmp any any",
        f"deny ip any {wildcarded(links)}",
        "deny ip any 224.0.0.0 15.255.255.255",
        "permit ip any any",
    )
    port.lines.append(f"ip access-group {FILTER.split()[-1]} in")
    region.extras.setdefault(region.routers.index(port.router), []).extend([FILTER, " 5 permit ospf any any"])


def _translate(region: Region, hidden: Hidden, outside: Port) -> None:
    gateway, lan = region.routers[GATEWAY], region.routers[hidden.node].home
    address = gateway.loopback(hidden.seen_as, "NAT address")
    run_ospf(address)
    routing = region.puzzle.routing
    # While only some routers have OSPF, its traffic can come in by yet another port.
    ways_in = (routing.path(hops[GATEWAY], hidden.node, GATEWAY)[-1] for hops in region.puzzle.moments())
    before, *later = (region.ports[arc ^ 1] for arc in dict.fromkeys(ways_in))
    outside.lines.append("ip nat outside")
    before.lines.append("ip nat inside")
    gateway.add("ip access-list standard TRANSLATED", f"permit {wildcarded(lan)}")
    gateway.add(f"ip nat inside source list TRANSLATED interface {address.name} overload")
    gateway.add(OSPF_PROCESS, f"summary-address {masked(lan)} not-advertise")
    region.extras[GATEWAY] = [line for port in later for line in port.enter("ip nat inside")]


def _static(region: Region) -> None:
    before = region.puzzle.routing.before
    for node, router in enumerate(region.routers):
        for target, site in enumerate(region.routers):
            if (arc := before[target][node]) is not None:
                to = site.lan or IPv4Network("0.0.0.0/0")
                router.add(f"ip route {masked(to)} {region.ports[arc ^ 1].address.ip}")


def _rip(region: Region) -> None:
    for router in region.routers:
        own = [router.lan] if router.lan and not router.lan.subnet_of(region.company.block) else []
        networks = (f"network {each[0]}" for each in (region.company.block, *own))
        router.add("router rip", "version 2", *networks, "no auto-summary")
    region.routers[GATEWAY].add("router rip", "default-information originate")


def _isis(region: Region) -> None:
    for port in (port for router in region.routers for port in router.ports):
        run_isis(port)
    for port, metric in zip(region.ports, region.puzzle.routing.old, strict=True):
        port.lines.append(f"isis metric {metric}")
    region.routers[GATEWAY].add("router isis", "default-information originate")
