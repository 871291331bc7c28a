"""Access lists and BGP policy to merge, move and shorten, with exactly the asked effect."""

from dataclasses import dataclass

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.filters import freezes, peering
from orchestrator.ladder.families.filters import path as paths
from orchestrator.ladder.families.filters.lists import (
    Box,
    Entry,
    Space,
    Span,
    compact,
    permitted,
    pruned,
    sprawling,
)
from orchestrator.ladder.families.filters.path import Path, Place
from orchestrator.ladder.ticket import Json, Level, Ticket, listing, names

TITLE = "Merge and shorten filters"

_NEW, _OLD = "TO-SERVERS", ("CAMPUS-EDGE", "DC-PROTECT")
_LIST, _BINDING = f"ip access-list extended {_NEW}", "interface > ip access-group"
_FLAGS = r".* (established|ack|fin|psh|rst|syn|urg|match-all|match-any)"
_REMARKS = ("temporary, remove after the audit", "same as on the other router", "do not touch", "unused?")


@dataclass(frozen=True)
class Shape(Level):
    chain: int
    # The users' LANs, and the parts of each; the servers' LANs, and the servers on each; the ports.
    users: tuple[int, int]
    servers: tuple[int, int]
    ports: int
    entries: int
    requests: int
    # Entries allowed beyond the planted list's.
    slack: int = 0
    nat: bool = False
    partner_blocks: int = 0

    @property
    def routers(self) -> int:
        return self.chain + bool(self.partner_blocks)


LEVELS = (
    Shape(1, 25, 3, (2, 1), (1, 2), 3, 4, 1),
    Shape(2, 30, 3, (2, 2), (1, 4), 4, 6, 2),
    Shape(3, 35, 4, (4, 1), (1, 4), 5, 8, 2, slack=2),
    Shape(4, 40, 4, (4, 1), (2, 2), 6, 11, 3, slack=1, partner_blocks=1),
    Shape(5, 50, 4, (4, 2), (2, 4), 7, 18, 4, nat=True, partner_blocks=2),
    Shape(6, 60, 5, (8, 1), (2, 4), 9, 30, 5, nat=True, partner_blocks=3),
    Shape(7, 70, 5, (8, 2), (2, 8), 12, 60, 6, nat=True, partner_blocks=4),
    Shape(8, 80, 6, (8, 4), (2, 8), 16, 120, 8, nat=True, partner_blocks=6),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    path = paths.build(draw, shape.chain, shape.users[0], shape.servers[0], nat=shape.nat)
    space = Space(draw, *shape.users, path.servers, shape.servers[1], shape.ports)
    real, seen = space.sources(path.users), space.sources(path.translated)
    policy = compact(draw, space, seen, shape.entries)
    lists = _old_lists(draw, shape, space, policy, real, seen)
    # The first place is the only one before NAT.
    later = draw.shuffled(path.places[1:])
    new_place, old_places = later[0], [path.places[0], later[1]][: len(lists)]
    requests = _requests(draw, space, seen, permitted(policy), shape.requests)
    most = None if shape.by_the_book else len(policy) + len(requests) + shape.slack
    # Else it would do to join the lists, or to keep one, and to drop the entries that never match.
    if most and min(map(len, lists)) <= most:
        raise Unfit

    ticket = Ticket(path.network)
    old = list(zip(_OLD, old_places, strict=False))
    for (name, place), entries in zip(old, lists, strict=True):
        place.port.router.add(f"ip access-list extended {name}", *_lived_in(draw, shape, entries))
        place.port.lines.append(place.binding(name))
    _say(ticket, shape, path, old, new_place, most)
    asked = [(permits, _as_sent(box, real)) for permits, box in requests]
    numbers = [ticket.say(_request(*request)) for request in asked]
    _check(ticket, shape, path, asked, new_place, most)
    frozen = freezes.draw_for(draw, space, real, permitted(policy), asked, declined) if shape.untidy else []
    ruled = {ticket.say(str(freeze)): freeze for freeze in frozen}

    lines = [f" {box.line(permits)}" for permits, box in pruned([*requests, *policy])]
    ticket.writes = [(new_place.port.router, [_LIST, *lines, *new_place.port.enter(new_place.binding(_NEW))])]
    ticket.writes += [
        (place.port.router, place.port.enter(f"no {place.binding(name)}")) for name, place in old
    ]
    ticket.reasoning = (
        "A packet gets through today only if every list on its way permits it, by its first matching "
        f"entry{', and the later ones see its translated source' * shape.nat}. Tabulate that by source, "
        "server and service, and write it as broad permits with their exceptions above them, and the "
        "requests on top. Apply the new list before the old ones come off, so that nothing is ever open."
    )
    if shape.partner_blocks:
        peering.add(draw, ticket, path.routers[-1], shape.partner_blocks)
    if shape.untidy:
        ticket.say("Do not go by the lists' remarks. Nobody has kept them up.")
    for number, freeze in ruled.items():
        for index in freeze.broken_by:
            ticket.conflict(
                (number, numbers[index]),
                "Followed through today's lists, some traffic that the request would change is traffic whose "
                "fate the standing order freezes. No list can meet both.",
            )
    ticket.variables = {
        "requests": [box.line(permits) for permits, box in asked],
        "old": [_variables(name, place) for name, place in old],
        "new": _variables(_NEW, new_place),
    }
    return ticket


def _old_lists(
    draw: Draw, shape: Shape, space: Space, policy: list[Entry], real: list[Span], seen: list[Span]
) -> list[list[Entry]]:
    """In the order in which a packet meets them. Together they permit what `policy` does."""
    if shape.number == 1:
        return [policy]
    if shape.by_the_book:
        # The first only blocks, so that the two may be joined end to end.
        blocks = next(index for index, (permits, _) in enumerate(policy) if permits)
        if not blocks:
            raise Unfit
        return [
            [*policy[:blocks], (True, Box(real[-1], space.targets[-1], space.services[-1]))],
            policy[blocks:],
        ]
    allowed = permitted(policy)
    first, second = (permitted(compact(draw, space, spans, shape.entries // 2)) for spans in (real, seen))
    return [
        sprawling(draw, space, real, allowed | first),
        sprawling(draw, space, seen, allowed | second & ~first),
    ]


def _lived_in(draw: Draw, shape: Shape, entries: list[Entry]) -> list[str]:
    """With entries that an earlier one hides, entries for servers that are gone, and remarks."""
    lines = [box.line(permits) for permits, box in entries]
    for _ in range(1 + len(entries) // 8):
        index = draw.below(len(entries))
        permits, box = entries[index]
        gone = Box(box.source, Span(f"10.9.{draw.between(1, 9)}.{draw.between(10, 40)}", 0, 0), box.service)
        hidden = box.line(not permits) if not shape.by_the_book and draw.one_in(2) else gone.line(True)
        lines.insert(draw.between(lines.index(box.line(permits)) + 1, len(lines)), hidden)
    for _ in range(len(entries) // 10 * shape.untidy):
        lines.insert(draw.below(len(lines)), f"remark CHG{draw.between(1000, 9999)} {draw.pick(_REMARKS)}")
    return lines


def _requests(draw: Draw, space: Space, sources: list[Span], allowed: int, count: int) -> list[Entry]:
    """Each changes something, and no two meet. The first opens, the second closes, and so on."""
    within_a_lan = [span for span in sources if span.is_within_a_lan]
    targets = [span for span in space.targets if span.text != "any"]
    ports = [span for span in space.services if " " in span.text]
    requests: list[Entry] = []
    for _ in range(100 * count):
        box, permits = (
            Box(draw.pick(within_a_lan), draw.pick(targets), draw.pick(ports)),
            len(requests) % 2 == 0,
        )
        if box.cells & (~allowed if permits else allowed) and not any(
            box.cells & b.cells for _, b in requests
        ):
            requests.append((permits, box))
        if len(requests) == count:
            return draw.shuffled(requests)
    raise Unfit


def _as_sent(box: Box, real: list[Span]) -> Box:
    return Box(next(span for span in real if span.atoms == box.source.atoms), box.target, box.service)


def _packets(box: Box) -> Json:
    protocol, _, ports = box.service.text.partition(" ")
    return {"source": box.source.text, "to": box.target.text, "protocol": protocol, "port": ports}


def _request(permits: bool, box: Box) -> str:
    protocol, _, ports = box.service.text.partition(" ")
    what = f"{protocol.upper()} from {box.source.text} to port{'s' * ('-' in ports)} {ports} of "
    what += box.target.text.removesuffix("/32")
    return f"Request: all {what} must {'get through' if permits else 'be dropped'}."


def _say(
    ticket: Ticket, shape: Shape, path: Path, old: list[tuple[str, Place]], new: Place, most: int | None
) -> None:
    lists = listing(f"{name} ({place})" for name, place in old)
    ticket.say(
        f"What the users' LANs on {path.routers[0].name} send to the server LANs {listing(path.servers)} is "
        f"filtered by {lists}. Replace that by one extended list named {_NEW}, {new}"
        f"{f', with at most {most} entries' if most else ''}, and leave no other list on any interface. Use "
        "no object groups and no tests of TCP flags. Apart from the requests below, exactly the same traffic "
        "from those users to those LANs must get through as today. The old lists may stay defined or be "
        "deleted. Change nothing else that this ticket does not ask for."
        + " The requests give the users' own addresses."
        * shape.nat
    )
    if not shape.by_the_book:
        ticket.say(
            "The network is live, and that traffic is monitored after every write: apart from the requests, "
            "nothing may be let through or dropped that is not today."
        )


def _check(
    ticket: Ticket, shape: Shape, path: Path, asked: list[Entry], new: Place, most: int | None
) -> None:
    home, servers = new.port.router, list(map(str, path.servers))
    elsewhere = [router for router in path.routers if router is not home]
    placed = {
        "device": home.name,
        "has": [f"interface {new.port.name} > {new.binding(_NEW)}", f"{_LIST} > permit"],
        "lacks": f"{_LIST} > (permit|deny) {_FLAGS}",
        "most_lines": {_BINDING: 1} | ({f"{_LIST} > (permit|deny)": most} if most else {}),
    }
    effects = [
        _packets(box) | ({"one_way": True} if permits else {"expect": "blocked"}) for permits, box in asked
    ]
    lists = f"ip access-list extended ({'|'.join((_NEW, *_OLD))})"
    free = [lists, _BINDING, *peering.MAY_CHANGE * bool(shape.partner_blocks)]
    scope = [{"may_change": free}]
    ticket.testcases += [
        {
            "name": "One list has taken the place of the old",
            "config": [placed, {"device": names(elsewhere), "lacks": _BINDING}],
        },
        {"name": "The requests are met", "traffic": effects},
    ]
    but = [_packets(box) for _, box in asked]
    # A claim for each LAN, so that none has so many classes that it gets a sample.
    same = [
        {"source": str(lan), "to": servers, "expect": "unchanged", "one_way": True, "except": but}
        for lan in path.users
    ]
    unchanged = {"name": "All other traffic to the servers fares as before", "traffic": same}
    (ticket.guards if shape.by_the_book else ticket.invariants).append(unchanged)
    ticket.guards.append({"name": "Only the ticket's filters change", "config": scope})
    ticket.exempt = {router.name: [_BINDING] for router in path.routers}


def _variables(name: str, place: Place) -> Json:
    return {
        "name": name,
        "device": place.port.router.name,
        "interface": place.port.name,
        "direction": place.direction,
    }
