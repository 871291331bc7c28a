"""Regions that move to OSPF with no lost flow, past reverse path checks, filters and NAT."""

from dataclasses import dataclass
from itertools import permutations

from orchestrator.ladder.companies import Company, companies
from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.migration import detours
from orchestrator.ladder.families.migration import region as regions
from orchestrator.ladder.families.migration.puzzle import ISIS, RIP, STATIC, plant
from orchestrator.ladder.families.migration.region import FILTER, Region
from orchestrator.ladder.network import Network, Router, masked
from orchestrator.ladder.protocols import OSPF_PROCESS, run_ospf
from orchestrator.ladder.ticket import Json, Level, Ticket, lans, listing, names, reach, untouched

TITLE = "Move regions to OSPF"

_FIRST_WITH_CHECKS, _FIRST_WITH_NAT, _REQUESTS = 2, 4, 3
_OLD = ["ip route", "router (isis|rip)", "router ospf > redistribute"]
_STUB = r"router ospf > area \S+ (stub|nssa)"


@dataclass(frozen=True)
class Shape(Level):
    core: int
    # The routers of each region that is to move, and of each that has moved before.
    moving: tuple[int, ...]
    moved: tuple[int, ...] = ()
    # And of each that stays on static routes. Those cost the lab little, since they send no hellos.
    staying: tuple[int, ...] = ()

    @property
    def routers(self) -> int:
        return self.core + sum(self.moving) + sum(self.moved) + sum(self.staying)


LEVELS = (
    Shape(1, 30, 1, (3,)),
    Shape(2, 40, 2, (4,)),
    Shape(3, 60, 3, (5,)),
    Shape(4, 80, 3, (7,)),
    Shape(5, 110, 4, (6, 7), (5,)),
    Shape(6, 150, 6, (6, 7, 7), (9, 9)),
    Shape(7, 190, 10, (7, 8, 8, 10), (7,), (10,) * 3),
    Shape(8, 260, 10, (7, 10, 12, 12), (9,), (12,) * 5),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    network, firms = Network(draw), companies(draw)
    core = [network.site() for _ in range(shape.core)]
    network.ring(core)
    for port in (port for router in core for port in router.ports):
        run_ospf(port)
    moving = []
    for area, size in enumerate(shape.moving, 1):
        puzzle = plant(draw, size, checks=shape.number >= _FIRST_WITH_CHECKS, by_the_book=shape.by_the_book)
        nat = shape.number >= _FIRST_WITH_NAT and area % 2 == 1
        moving.append(regions.build(draw, network, next(firms), area, puzzle, draw.pick(core), nat=nat))
        if not shape.by_the_book:
            regions.protect(draw, moving[-1])
    others = list(core)
    for area, size in enumerate(shape.moved, len(moving) + 1):
        others += _moved_before(draw, network, next(firms), area, size, draw.pick(core))
    for size in shape.staying:
        others += _staying(draw, network, next(firms), size, draw.pick(core))
    ticket, office = Ticket(network), core[0]
    _say(draw, ticket, shape, moving, office)
    ticket.invariants.append(_limits(shape, moving, others))
    for region in moving:
        _check(ticket, region, office, draw.some((each for each in others if each.lan), 3))
        if shape.untidy:
            _forbid_detours(draw, ticket, region)
        ticket.writes += region.writes()
        ticket.exempt |= {router.name: [FILTER] for router in region.routers}
    ticket.reasoning = " ".join(
        [
            "A strict reverse path check drops a flow whose two directions part, so each write must move "
            "both or neither, or part them only where nothing checks. OSPF's paths run only over routers "
            "that have it, which lets the order of starting it decide that. A filter must let OSPF in "
            "before its link can be used, and a translated LAN needs its new way in marked and its route "
            "kept inside the area.",
            *map(_account, moving),
        ]
    )
    doomed = draw.below(_REQUESTS) if declined else None
    for number in range(_REQUESTS * shape.untidy):
        _request(draw, ticket, draw.pick(moving), impossible=number == doomed)
    ticket.variables = {"moves": [move for region in moving for move in _moves(region)]}
    return ticket


def _moved_before(
    draw: Draw, network: Network, company: Company, area: int, size: int, uplink: Router
) -> list[Router]:
    routers = [network.router(f"{company.name}-GW"), *company.sites(draw, network, size - 1)]
    for a, b in zip(routers, [*routers[1:], routers[0]], strict=True):
        network.cable(a, b, next(company.links))
    for port in (port for router in routers for port in router.ports):
        run_ospf(port, area)
    for port in network.cable(routers[0], uplink).ends:
        run_ospf(port)
    return routers


def _staying(draw: Draw, network: Network, company: Company, size: int, uplink: Router) -> list[Router]:
    gateway, sites = network.router(f"{company.name}-GW"), company.sites(draw, network, size - 1)
    for site in sites:
        cable = network.cable(gateway, site, next(company.links))
        gateway.add(f"ip route {masked(site.home)} {cable.b.address.ip}")
        site.add(f"ip route 0.0.0.0 0.0.0.0 {cable.a.address.ip}")
    for port in network.cable(gateway, uplink).ends:
        run_ospf(port)
    gateway.add(OSPF_PROCESS, "redistribute static subnets")
    return [gateway, *sites]


def _say(draw: Draw, ticket: Ticket, shape: Shape, moving: list[Region], office: Router) -> None:
    firms = listing(region.company.name for region in moving)
    ticket.say(
        f"Move the routers of {firms} to OSPF. A firm's routers bear its name. The one called GW joins it to "
        "our backbone, and each of the others has a site LAN, on Loopback0. Put a firm's links and LANs in "
        "a normal area behind GW: no stub, no NSSA and not area 0. Each LAN that the backbone may know must "
        "reach it as a route of its own. The OSPF costs are on the interfaces already, and in the end "
        "traffic must take the cheapest paths over the firm's links by those costs. None of its routers may "
        "then have a static route, run RIP or IS-IS, or redistribute anything into OSPF."
    )
    ticket.say(
        "There is no maintenance window. After every write, the NOC pings between all site LANs of each of "
        f"those firms, and between them and {office.name}'s LAN {office.lan}. No ping may be lost."
    )
    ticket.say(
        "These limits are monitored after every write too. Change only those firms' routers. You may remove "
        "static routes, but not add or alter any. Add no policy routing. Do not add, alter or remove an "
        "address, an OSPF cost, a reverse path check, or an `ip nat inside source` rule or its list. Apply "
        "no new packet filter. Those in place stay applied and keep their entries, and may gain none but "
        "`permit ospf` entries." + " Shut no interface, and add no line for RIP or IS-IS." * shape.untidy
    )
    for region in moving:
        if region.hidden:
            ticket.say(
                f"The LAN {region.routers[region.hidden.node].lan} in {region.company.name} clashes with a "
                f"partner's. So it only opens connections to the outside, where it must go on appearing as "
                f"{region.hidden.seen_as[0]}, and the backbone must never have a route for it. That is "
                "monitored as well."
            )
    if shape.untidy:
        ticket.network.let_descriptions_go_stale()
        rows = (
            f"{region.company.name} on {draw.pick([STATIC, RIP, ISIS]) if draw.one_in(2) else region.kind}"
            for region in moving
        )
        ticket.say(
            f"The papers from the takeovers have {listing(rows)}, and no reverse path checks anywhere. Like "
            "the interfaces' descriptions, they may be wrong."
        )


def _limits(shape: Shape, moving: list[Region], others: list[Router]) -> Json:
    fixed = [
        "interface > ip (address|ospf cost|verify|access-group)",
        "ip nat",
        "ip access-list standard TRANSLATED",
    ]
    added = [
        "ip route",
        "ip local policy",
        "interface > ip policy",
        f"{FILTER} > (?!permit ospf )(permit|deny)",
    ]
    # Else a region could be cut down to a tree, on which no flow's two directions part.
    added += ["interface > (shutdown|isis|ip rip|ip router isis)", "router (isis|rip)"] * shape.untidy
    claim = {
        "device": names(router for region in moving for router in region.routers),
        "keep": [*fixed, FILTER],
        "never_add": [*fixed, *added],
    }
    return {"name": "The change keeps to its limits", "config": [claim, *untouched(others)]}


def _check(ticket: Ticket, region: Region, office: Router, others: list[Router]) -> None:
    name, own, known = region.company.name, lans(region.routers), lans(region.open_sites)

    def traffic(outside: list[str], **keys: object) -> list[Json]:
        claims = [reach(own, own, **keys), reach(known, outside, **keys)]
        if region.hidden:
            lan, seen = str(region.routers[region.hidden.node].lan), str(region.hidden.seen_as[0])
            claims.append(
                {"source": lan, "to": outside, "source_seen": seen, "protocol": ["tcp", "udp", "icmp"]} | keys
            )
        return claims

    watched: Json = {
        "name": f"No ping of {name} is lost",
        "traffic": traffic(lans([office]), protocol="icmp"),
    }
    ticket.invariants.append(watched)
    if region.hidden:
        never = {"device": office.name, "never": f"{region.routers[region.hidden.node].lan} le 32"}
        ticket.invariants.append(
            {"name": f"The backbone has no route for {name}'s hidden LAN", "routes": [never]}
        )
    ticket.guards.append({"name": f"{name}'s traffic is still delivered", "traffic": traffic(lans(others))})

    def learns(router: Router, prefixes: list[str], **fields: object) -> Json:
        each = {"protocol": "ospf", **fields}
        return {"device": router.name, "where": {"prefix": prefixes}, "includes": prefixes, "each": each}

    routes = [learns(office, known, type="IA")]
    targets = [office, *region.routers[1:]]
    for node, router in enumerate(region.routers):
        by_arc: dict[int, list[Router]] = {}
        for target in (each for each in range(len(targets)) if each != node):
            by_arc.setdefault(region.path(node, target)[0], []).append(targets[target])
        routes += [
            learns(router, lans(sites), next_hop=str(region.ports[arc ^ 1].address.ip))
            for arc, sites in by_arc.items()
        ]
    gone = {"device": names(region.routers), "lacks": [*_OLD, _STUB]}
    ticket.testcases.append({"name": f"{name} runs on OSPF alone", "routes": routes, "config": [gone]})


def _forbid_detours(draw: Draw, ticket: Ticket, region: Region) -> None:
    rules = [[region.routers[node] for node in each] for each in detours.forbidden(draw, region.puzzle)]
    if not rules:
        raise Unfit
    name = region.company.name
    rows = "; ".join(f"{a.name} and {b.name} never through {via.name}" for a, b, via in rules)
    ticket.say(
        f"Some of {name}'s flows cannot bear a detour, so after every write their pings are also traced, "
        f"each way: {rows}."
    )
    claims = [reach(lans([a]), lans([b]), avoiding=via.name, protocol="icmp") for a, b, via in rules]
    ticket.invariants.append({"name": f"No flow of {name} takes a forbidden detour", "traffic": claims})


def _request(draw: Draw, ticket: Ticket, region: Region, *, impossible: bool) -> None:
    nodes, heads = range(1, len(region.routers)), region.puzzle.routing.graph.heads
    options = [
        (source, target, via)
        for source, target, via in permutations(nodes, 3)
        if (via in heads[region.path(source, target)]) == impossible and len(region.path(source, target)) > 1
    ]
    source, target, via = (region.routers[node] for node in draw.pick(options))
    number = ticket.say(
        f"Once {region.company.name} has moved, traffic from {source.name}'s LAN to {target.name}'s must not "
        f"pass through {via.name}."
    )
    claim = {"source": str(source.lan), "to": str(target.lan), "one_way": True, "avoiding": via.name}
    moved = next(each for each in ticket.testcases if each["name"].startswith(f"{region.company.name} "))
    moved.setdefault("traffic", []).append(claim)
    if impossible:
        ticket.conflict(
            (1, number),
            f"By the costs on the interfaces, the cheapest path from {source.name} to {target.name} crosses "
            f"{via.name}. The move must end on those paths, so it cannot also avoid that router.",
        )


def _account(region: Region) -> str:
    starts, removals = (
        listing(region.routers[node].name for node in order)
        for order in (region.puzzle.starts, region.puzzle.removals)
    )
    if region.kind == STATIC:
        return (
            f"Start OSPF on {starts}, and then take the static routes, which win till then, off {removals}."
        )
    return f"Start OSPF on {starts}, in that order. {region.kind} is then idle there, and can go."


def _moves(region: Region) -> list[Json]:
    """The inventory that the textbook's playbook works from, the furthest routers first."""
    return [
        {
            "device": region.routers[node].name,
            "networks": region.networks(node),
        }
        for node in region.puzzle.inward
    ]
