"""A healthy network: a ring under OSPF, and regions that each hang between two of its routers.

A region is a chain with a main uplink at one end and a spare at the other. Routes go into the backbone and
only a default comes back, and the spare end always prefers what it learns from the main one. So each state
of the links has one stable routing, and the spare uplink carries nothing out of a whole region.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network
from itertools import pairwise

from orchestrator.ladder.companies import Company, companies
from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.drift.exceptions import Block
from orchestrator.ladder.network import Cable, Network, Router, masked, wildcarded
from orchestrator.ladder.protocols import OSPF_PROCESS, run_ospf

STATIC, RIP, BGP, AREA = "static routes", "RIP", "BGP", "an OSPF area"
BACKBONE_BGP = "router bgp 65000"
RIP_OFFSET = 6

# RIP reaches no further, with the offset.
_MOST_UNDER_RIP = 5
_FLOATING, _SPARE_COST = 200, 1000


@dataclass(frozen=True)
class Region:
    company: Company
    kind: str
    # Its OSPF area, and the last digits of its AS.
    number: int
    routers: list[Router]
    lab: IPv4Network
    # The backbone has the first end of each uplink.
    main: Cable
    inner: list[Cable]
    spare: Cable
    # Of the routers' entries in the prefix list. With gaps, a missing one does not show.
    sequences: list[int]
    # In the spare uplink's packet filter.
    blocks: list[Block] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.company.name

    @property
    def cables(self) -> list[Cable]:
        return [self.main, *self.inner, self.spare]

    @property
    def borders(self) -> list[Router]:
        return [self.main.a.router, self.spare.a.router]

    @property
    def lans(self) -> list[IPv4Network]:
        return [router.home for router in self.routers]

    @property
    def lab_entry(self) -> str:
        return f"deny ip {wildcarded(self.lab)} any"

    @property
    def packet_filter(self) -> str:
        return f"ip access-list extended {self.name}-IN"

    @property
    def route_filter(self) -> str:
        return f"ip prefix-list {self.name}-LANS"

    @property
    def bgp(self) -> str:
        return f"router bgp {65100 + self.number}"

    @property
    def redistribution(self) -> str:
        return {STATIC: "redistribute static", RIP: "redistribute rip", BGP: "redistribute bgp 65000"}[
            self.kind
        ]

    def permit(self, router: Router) -> str:
        return f"{self.route_filter} seq {self.sequences[self.routers.index(router)]} permit {router.lan}"

    def floating_route(self, to: IPv4Network) -> str:
        return f"ip route {masked(to)} {self.spare.a.name} {self.spare.b.address.ip} {_FLOATING}"

    @property
    def floating_default(self) -> str:
        return f"ip route 0.0.0.0 0.0.0.0 {self.spare.b.name} {self.spare.a.address.ip} {_FLOATING}"

    def offset(self, hops: int) -> str:
        return f"offset-list ALL-ROUTES in {hops} {self.spare.b.name}"


@dataclass(frozen=True)
class Estate:
    network: Network
    core: list[Router]
    ring: list[Cable]
    regions: list[Region]


def build(draw: Draw, core_size: int, sizes: Sequence[int]) -> Estate:
    network = Network(draw)
    core = [network.site() for _ in range(core_size)]
    ring = network.ring(core)
    for router in core:
        run_ospf(router.ports[0])
    for cable in ring:
        _link(draw, cable, 0)
    # No router serves two regions of one kind, so that one region's settings never reach another.
    free = {kind: draw.shuffled(core) for kind in _KINDS}
    regions: list[Region] = []
    for size, company in zip(sorted(sizes, reverse=True), companies(draw), strict=False):
        kinds = [STATIC] if size == 1 else [BGP, AREA, *[RIP] * (size <= _MOST_UNDER_RIP)]
        kind = draw.pick([each for each in kinds if len(free[each]) >= 2])
        routers = company.sites(draw, network, size)
        main = network.cable(free[kind].pop(), routers[0], next(company.links))
        inner = [network.cable(a, b, next(company.links)) for a, b in pairwise(routers)]
        spare = network.cable(free[kind].pop(), routers[-1], next(company.links))
        lab, sequences = company.lans.pop(), draw.some(range(5, 200, 5), size)
        regions.append(Region(company, kind, len(regions) + 1, routers, lab, main, inner, spare, sequences))
        draw.pick(routers).loopback(regions[-1].lab, "Test lab")
        _filter(draw, regions[-1])
        _KINDS[kind](draw, regions[-1])
    return Estate(network, core, ring, regions)


def _link(draw: Draw, cable: Cable, area: int, cost: int = 0) -> None:
    """Some links have timers or keys of their own, alike at both ends."""
    own = [f"ip ospf cost {cost or draw.between(5, 25)}"]
    if draw.one_in(4):
        own.append(f"ip ospf hello-interval {draw.pick([5, 8])}")
    elif draw.one_in(3):
        own += ["ip ospf authentication message-digest", f"ip ospf message-digest-key 1 md5 {secret(draw)}"]
    for port in cable.ends:
        run_ospf(port, area)
        port.lines += own


def secret(draw: Draw) -> str:
    return f"k{draw.between(10000, 99999)}"


def _filter(draw: Draw, region: Region) -> None:
    retired = [region.company.lans.pop() for _ in range(draw.below(3))]
    denied = [f"deny ip {wildcarded(each)} any" for each in (*retired, region.lab)]
    for uplink in (region.main, region.spare):
        border = uplink.a.router
        border.add(region.packet_filter, *draw.shuffled(denied), "permit ip any any")
        uplink.a.lines.append(f"ip access-group {region.name}-IN in")
        if region.kind != STATIC:
            for router in region.routers:
                border.add(region.permit(router))
            for number, gone in enumerate(draw.some(retired, 1), 200):
                border.add(f"{region.route_filter} seq {number} permit {gone}")
        if region.kind != AREA:
            border.add(OSPF_PROCESS, f"{region.redistribution} subnets")


def _inside(draw: Draw, region: Region, area: int) -> None:
    for port in (port for router in region.routers for port in router.ports if "Loopback" in port.name):
        run_ospf(port, area)
    for cable in region.inner:
        _link(draw, cable, area)


def _static(_: Draw, region: Region) -> None:
    (site,), main = region.routers, region.main
    site.add(f"ip route 0.0.0.0 0.0.0.0 {main.b.name} {main.a.address.ip}")
    site.add(region.floating_default)
    main.a.router.add(f"ip route {masked(site.home)} {main.a.name} {main.b.address.ip}")
    region.spare.a.router.add(region.floating_route(site.home))


def _rip(_: Draw, region: Region) -> None:
    for router in (*region.routers, *region.borders):
        router.add("router rip", "version 2", f"network {region.company.block[0]}", "no auto-summary")
    for border in region.borders:
        border.add(
            "router rip", "default-information originate", f"distribute-list prefix {region.name}-LANS in"
        )
    region.main.a.router.add("router rip", "distance 100")
    region.routers[-1].add("router rip", region.offset(RIP_OFFSET))
    region.routers[-1].add("ip access-list standard ALL-ROUTES", "permit any")


def _bgp(draw: Draw, region: Region) -> None:
    _inside(draw, region, 0)
    announced = [*region.lans, region.lab]
    for uplink in (region.main, region.spare):
        ours, theirs, password = uplink.a.address.ip, uplink.b.address.ip, secret(draw)
        uplink.a.router.add(
            BACKBONE_BGP,
            f"neighbor {theirs} remote-as {65100 + region.number}",
            f"neighbor {theirs} password {password}",
            f"neighbor {theirs} default-originate",
            f"neighbor {theirs} prefix-list {region.name}-LANS in",
        )
        uplink.b.router.add(
            region.bgp,
            *map(announcement, announced),
            f"neighbor {ours} remote-as 65000",
            f"neighbor {ours} password {password}",
        )
        uplink.b.router.add(OSPF_PROCESS, "default-information originate")
    for port, process in zip(region.spare.ends, (BACKBONE_BGP, region.bgp), strict=True):
        port.router.add(process, f"distance bgp {_FLOATING} {_FLOATING} {_FLOATING}")


def announcement(lan: IPv4Network) -> str:
    return f"network {lan[0]} mask {lan.netmask}"


def _area(draw: Draw, region: Region) -> None:
    _inside(draw, region, region.number)
    _link(draw, region.main, region.number)
    _link(draw, region.spare, region.number, _SPARE_COST)
    for border in region.borders:
        border.add(OSPF_PROCESS, f"area {region.number} filter-list prefix {region.name}-LANS out")


_KINDS: dict[str, Callable[[Draw, Region], None]] = {STATIC: _static, RIP: _rip, BGP: _bgp, AREA: _area}
