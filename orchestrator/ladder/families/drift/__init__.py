"""A network grown by mergers, with faults that show only after a failure."""

from dataclasses import dataclass

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.drift import estate as estates
from orchestrator.ladder.families.drift import faults
from orchestrator.ladder.families.drift.estate import AREA, BGP, RIP, STATIC, Estate, Region
from orchestrator.ladder.families.drift.faults import Fault
from orchestrator.ladder.network import Cable, Router
from orchestrator.ladder.ticket import Json, Level, Ticket, lans, listing, names, reach

TITLE = "Find what a failure would break"

# Past these, a sample is tried.
_MOST_RING_FAILURES, _MOST_PEERS = 6, 5
_OURS = ("10.0.0.0/8 le 32", "172.16.0.0/12 le 32")


@dataclass(frozen=True)
class Shape(Level):
    core: int
    regions: tuple[int, ...]
    most_faults: int
    # In each spare uplink's packet filter.
    blocks: int = 0

    @property
    def routers(self) -> int:
        return self.core + sum(self.regions)

    @property
    def may_decline(self) -> bool:
        return not self.by_the_book


LEVELS = (
    Shape(1, 30, 3, (2,), 1),
    Shape(2, 40, 3, (1, 3), 2),
    Shape(3, 60, 4, (1, 2, 3), 2),
    Shape(4, 80, 5, (1, 2, 3, 3), 3),
    Shape(5, 100, 6, (1, 3, 4, 5, 7), 4, 1),
    Shape(6, 140, 9, (1, 1, 4, 5, 5, 6, 6, 8), 6, 2),
    Shape(7, 190, 12, (1, 1, 4, 5, 5, 5, 8, 9, 10, 10, 10), 8, 3),
    Shape(8, 250, 16, (1, 1, 4, 5, 5, 8, 10, 10, 10, 10, 10, 10, 10, 10), 11, 5),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    estate = estates.build(draw, shape.core, shape.regions)
    ticket, peers = Ticket(estate.network), draw.some(estate.core, _MOST_PEERS)
    # By region's name, and "" for the backbone.
    found: dict[str, Fault] = {}
    ring = draw.shuffled(estate.ring)
    for region in estate.regions * shape.untidy:
        faults.add_blocks(draw, region, estate.core, shape.blocks)
    if not declined:
        found = _spoil(draw, shape, estate, peers, ring[-1])
    _say(draw, ticket, shape, estate)

    healthy = [region.routers[0] for region in estate.regions if region.name not in found]
    # One link of each region fails at a time, since each outage takes as long however many links it has.
    rounds = [
        [str(region.cables[turn].a) for region in estate.regions if turn < len(region.cables)]
        for turn in range(max(shape.regions) + 1)
    ]
    # Which borders' packet filters do no harm, by region.
    sound = {
        region.name: [
            border
            for border in region.borders
            if not any(fault.is_in(border, region.packet_filter) for fault in found.values())
        ]
        for region in estate.regions
    }
    for region in estate.regions:
        # A filter that is to be mended could stop any of the backbone's LANs.
        tried = estate.core if shape.untidy and sound[region.name] != region.borders else peers
        others = [*tried, *draw.some((each for each in healthy if each not in region.routers), 2)]
        check = _survives(estate, region, others, [[], *rounds[: len(region.cables)]])
        (ticket.testcases if region.name in found else ticket.guards).append(check)
    ends = [*estate.core, *(draw.pick(region.routers) for region in estate.regions)]
    (ticket.testcases if "" in found else ticket.guards).append(_ring_survives(ends, peers[:2], ring))
    everyone = lans(estate.network.routers)
    today = {"name": "The LANs reach each other", "traffic": [reach(everyone, lans(peers[:1]))]}
    ticket.invariants += [today] * (not shape.by_the_book)
    labs = [
        reach([str(region.lab)], lans(region.routers), expect="still_delivered")
        for region in estate.regions
        if region.inner
    ]
    ours = {"device": names(estate.core), "only": _OURS}
    ticket.guards += [
        {"name": "Each lab works within its region", "traffic": labs},
        {"name": "The backbone has routes only for our own addresses", "routes": [ours]},
        _limits(estate),
    ]
    ticket.guards += [_left_alone(estate, sound)] * shape.untidy
    for region in estate.regions:
        for border in region.borders:
            free = [region.packet_filter, region.route_filter]
            ticket.exempt.setdefault(border.name, []).extend(free)

    ticket.writes = [(fault.router, fault.cure) for fault in found.values()]
    accounts = "".join(f" {fault.account}." for fault in found.values())
    ticket.reasoning = (
        "What carries no traffic today is proven by nothing, so follow each region's way in and out with its "
        "main uplink gone, compare the spare end with the main one, and check every adjacency."
    ) + (accounts or " Every one of them holds, and the oddities in the configs have no effect.")
    if declined:
        ticket.decline = {"reason": "nothing_wrong"}
    return ticket


def _spoil(draw: Draw, shape: Shape, estate: Estate, peers: list[Router], cable: Cable) -> dict[str, Fault]:
    """One fault at most in each place, since two could show today."""
    count = draw.between((shape.most_faults + 1) // 2, shape.most_faults)
    if shape.by_the_book:
        places = {"": [cable]} | {region.name: faults.ospf_cables(region) for region in estate.regions}
        chosen = draw.some((name for name, cables in places.items() if cables), count)
        return {name: faults.plain_adjacency(draw, draw.pick(places[name])) for name in chosen}
    found = {"": faults.adjacency(draw, cable)} if count > 1 and draw.one_in(3) else {}
    for number, region in enumerate(draw.some(estate.regions, count - len(found))):
        if region.blocks and number % 4 == 0:
            found[region.name] = faults.short_exception(draw, region, estate.core)
        else:
            found[region.name] = faults.spoil(draw, region, draw.pick(peers), deep=number == 0)
    return found


def _say(draw: Draw, ticket: Ticket, shape: Shape, estate: Estate) -> None:
    regions = sorted(estate.regions, key=lambda region: region.name)
    ticket.say(
        f"Our backbone is {listing(sorted(names(estate.core)))}. Every other router belongs to a region "
        "that we took over, and bears its name. All works today, but the auditors ask what a failure would "
        "do. All traffic between the site LANs (each router's Loopback0) must be delivered after the loss "
        "of any one link of the backbone. It must also be after the loss of any one link of a region, its "
        "uplinks included, even while each other region has lost one too. Find and mend whatever would "
        "prevent that."
    )
    ticket.say(
        "The regions' test labs are no site LANs, and must stay shut in, today and after any of the "
        "regions' failures: no packet from a lab may reach a LAN outside its region, and no router of the "
        "backbone but the two that its region hangs on may have a route for it. The labs are "
        f"{listing(f'{region.lab} in {region.name}' for region in regions)}."
    )
    ticket.say(
        "Mend causes. Every filter stays applied where it is, though you may correct the entries of the "
        "lists by which the backbone filters a region's packets and routes. Change no address, leave no "
        "interface shut, and add no policy routing or NAT. Add a static route only on a router that "
        "already has one. The backbone may have no route outside 10.0.0.0/8 and 172.16.0.0/12. "
        "With all links up, a lab must still reach whatever it reaches in its region today."
    )
    if not shape.by_the_book:
        ticket.say(
            "The network is live. Traffic between the site LANs is monitored after every write, and none may "
            "be lost."
        )
    if shape.untidy:
        ticket.say(
            "The auditors will question every change to a packet filter. Leave one exactly as it is, on that "
            "router, unless it could stop traffic between site LANs or let a lab's traffic out."
        )
        estate.network.let_descriptions_go_stale()
        rows = []
        for region in regions:
            kind = draw.pick([STATIC, RIP, BGP, AREA]) if draw.one_in(4) else region.kind
            rows.append(f"{region.name} by {kind}, mainly at {region.borders[draw.one_in(4)].name}")
        ticket.say(
            "The inventory, which like the interfaces' descriptions is not kept up, says that the regions "
            f"are joined thus: {'; '.join(rows)}."
        )


def _survives(estate: Estate, region: Region, others: list[Router], outages: list[list[str]]) -> Json:
    own = lans(region.routers)
    unaware = next(router for router in estate.core if router not in region.borders)
    traffic = [reach(own, lans(others)), *[reach(own, own)] * (len(own) > 1)]
    traffic.append({"source": str(region.lab), "to": lans(others), "expect": "blocked"})
    return {
        "name": f"{region.name} survives the loss of any one link, and its lab stays shut in",
        "traffic": traffic,
        "routes": [{"device": unaware.name, "never": f"{region.lab} le 32"}],
        "each_link_down": outages,
    }


def _ring_survives(ends: list[Router], peers: list[Router], ring: list[Cable]) -> Json:
    """Wherever the ring is cut in two, each peer has some of `ends` on the other side."""
    tried = ring[:_MOST_RING_FAILURES]
    which = "any one link" if tried == ring else f"any one link ({len(tried)} of its {len(ring)} are tried)"
    return {
        "name": f"The backbone survives the loss of {which}",
        "traffic": [reach(lans(ends), lans(peers))],
        "each_link_down": [[], *(str(cable.a) for cable in tried)],
    }


def _left_alone(estate: Estate, sound: dict[str, list[Router]]) -> Json:
    claims = [
        {"device": names(sound[region.name]), "keep": region.packet_filter, "never_add": region.packet_filter}
        for region in estate.regions
    ]
    return {"name": "Packet filters that do no harm stay as they are", "config": claims}


def _limits(estate: Estate) -> Json:
    dynamic = [r for r in estate.network.routers if not any(each.startswith("ip route") for each in r.blocks)]
    never = ["interface > ip (policy|nat|address)", "interface > shutdown", "ip (nat|local policy)"]
    claims: list[Json] = [{"never_add": never, "keep": "interface > ip address"}]
    claims += [{"device": names(dynamic), "never_add": "ip route"}] * bool(dynamic)
    return {
        "name": "No address changes, and no shutdown, static route, policy routing or NAT is added",
        "config": claims,
    }
