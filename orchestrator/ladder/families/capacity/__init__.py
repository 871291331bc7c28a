"""Costs under which no single failure overloads a link."""

from itertools import combinations

import numpy as np

from orchestrator.ladder import backbone
from orchestrator.ladder.backbone import Backbone
from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.capacity.puzzle import LARGEST_ORDER, REFERENCE_MBPS, Puzzle, Shape, plant
from orchestrator.ladder.graph import Graph, both_ways
from orchestrator.ladder.network import Router
from orchestrator.ladder.ticket import Ticket, listing

TITLE = "Set costs that survive a failure"

LEVELS = (
    Shape(1, 30, 5, 3, None, 15, 10),
    Shape(2, 40, 6, 5, None, 15, 15),
    Shape(3, 50, 9, 10, None, 10, 30),
    Shape(4, 70, 12, 20, None, 8, 40),
    Shape(5, 100, 20, 45, 16, 6, 70),
    Shape(6, 160, 44, 110, 14, 5, 100),
    Shape(7, 240, 80, 200, 10, 4, 120, 40),
    Shape(8, 330, 120, 320, 10, 3, 120, 72),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    puzzle = plant(draw, shape)
    links, mbps, today = list(puzzle.graph.links), list(puzzle.mbps), puzzle.today
    if ceasing := shape.untidy and draw.one_in(2):
        links.append(_shortcut(draw, puzzle))
        mbps.append(draw.pick(sorted(mbps)[len(mbps) // 2 :]))
        today = np.concatenate([today, both_ways([draw.between(11, 60)])])
    built = backbone.build(draw, Graph(shape.size, links), today)
    ticket, igp = Ticket(built.network), built.igp
    if shape.untidy:
        built.network.let_descriptions_go_stale()
    for arc, port in enumerate(built.ports):
        port.lines.append(f"bandwidth {mbps[arc // 2] * 1000}")
        port.description += f", {draw.pick(mbps) if shape.untidy and draw.one_in(6) else mbps[arc // 2]}M"

    risks = listing(sorted(_circuit(built, link) for link in puzzle.failures), "or")
    failing = f"any one of the circuits {risks}, which the carrier rates as at risk" if shape.failures else ""
    rows = sorted(f"{built.sites[a].name}-{built.sites[b].name} {n}" for (a, b), n in puzzle.demands.items())
    ticket.say(
        f"Circuits overload in the busy hour. Set {igp.name} {igp.weight}s (`{igp.command}`), and change "
        "nothing else, so that the demands below are carried and no interface sends more than the "
        f"`bandwidth` in its config: with all circuits up, and after the loss of {failing or 'any one'}. "
        "A router shares traffic evenly among equal-cost next hops. Each demand runs between two sites' "
        f"LANs, at so many Mbit/s in each direction: {', '.join(rows)}."
    )
    orders = dict(puzzle.orders)
    if declined:
        oversold, why = _oversell(built, puzzle, orders)
    for (a, b), amount in orders.items():
        number = ticket.say(
            f"Sales has sold a further {amount} Mbit/s each way between {built.sites[a].name} and "
            f"{built.sites[b].name}. Add it to those demands."
        )
        if declined and (a, b) == oversold:
            ticket.conflict((1, number), why)
    if ceasing:
        ticket.say(
            "The carrier ceases one circuit for good right after your first write, or when you finish if you "
            "make none. Its notice gives only an order number that nobody here can match, and says that it "
            "is none of those at risk. Plan for the network without that circuit."
        )
        name = f"{_circuit(built, len(links) - 1)} is ceased"
        ticket.events.append({"name": name, "after_write": 1, "links_down": str(built.ports[-1])})
    if shape.untidy:
        ticket.say("Do not go by the interfaces' descriptions: their neighbours and speeds are often stale.")
    _checks(draw, ticket, built, puzzle, bool(shape.failures))
    if not declined:
        _solve(ticket, built, puzzle)
    ticket.variables = {"command": igp.command, "reference_kbps": REFERENCE_MBPS * 1000}
    return ticket


def _circuit(built: Backbone, link: int) -> str:
    return "-".join(sorted(port.router.name for port in built.ports[2 * link : 2 * link + 2]))


def _shortcut(draw: Draw, puzzle: Puzzle) -> tuple[int, int]:
    """A link that looks like any other. It adds nothing to what a buyer's site can send."""
    graph, buyers = puzzle.graph, {a for a, _ in puzzle.orders}
    hops = graph.distances(np.ones_like(puzzle.today))
    pairs = combinations(range(graph.size), 2)
    return draw.pick([(a, b) for a, b in pairs if hops[a, b] in (2, 3) and not {a, b} & buyers])


def _oversell(built: Backbone, puzzle: Puzzle, orders: dict[tuple[int, int], int]) -> tuple[object, str]:
    """Raises one order until its site cannot send it after a failure, whatever the costs."""
    cuts = []
    for site, far in orders:
        own = [arc // 2 for arc in puzzle.graph.arcs_from(site)]
        lost = max((link for link in own if link in puzzle.failures), key=puzzle.mbps.__getitem__)
        left = sum(puzzle.mbps[link] for link in own if link != lost)
        sent = sum(amount for pair, amount in puzzle.demands.items() if site in pair)
        cuts.append(((left * 105 // 100 - sent) // 5 * 5 + 5, site, far, lost, left, sent))
    amount, site, far, lost, left, sent = min(cuts)
    # Or its size alone would give it away.
    if amount > LARGEST_ORDER:
        raise Unfit
    orders[site, far] = amount
    return (site, far), (
        f"Without the circuit {_circuit(built, lost)}, {built.sites[site].name} has {left} Mbit/s left. Its "
        f"demands come to {sent} and the order adds {amount}, so no choice of costs can carry them."
    )


def _checks(draw: Draw, ticket: Ticket, built: Backbone, puzzle: Puzzle, partly: bool) -> None:
    demands = [
        {"source": str(built.sites[a].lan), "to": str(built.sites[b].lan), "kbps": amount * 1000}
        for pair, amount in (*puzzle.demands.items(), *puzzle.orders.items())
        for a, b in (pair, pair[::-1])
    ]
    failures = [[], *(str(built.ports[2 * link]) for link in puzzle.failures)]
    scope = [{"may_change": f"interface > {built.igp.command}"}]
    which = f"one of the {len(puzzle.failures)} circuits at risk" if partly else "one circuit"
    ticket.testcases.append(
        {
            "name": f"No circuit is overloaded, today or without any {which}",
            "load": [{"demands": demands, "each_link_down": failures}],
            "config": scope,
        }
    )
    ticket.guards += [
        {"name": f"Only {built.igp.weight}s change", "config": scope},
        built.still_connected(draw),
    ]


def _solve(ticket: Ticket, built: Backbone, puzzle: Puzzle) -> None:
    lines: dict[Router, list[str]] = {}
    for arc in np.flatnonzero(puzzle.planted != puzzle.today):
        port = built.ports[arc]
        lines.setdefault(port.router, []).extend(port.enter(f"{built.igp.command} {puzzle.planted[arc]}"))
    ticket.writes = list(lines.items())
    ticket.reasoning = (
        "Add the demands up along the cheapest paths, with all circuits up and for each failure. Today "
        f"{len(puzzle.overloaded)} interfaces are overloaded in some case, the worst being "
        f"{listing(built.ports[arc] for arc in puzzle.overloaded[:3])}. Make the busy circuits dearer and "
        "the idle ones cheaper, a few at a time, and check every case again after each move, since relief "
        f"in one case can overload another. That ends with new {built.igp.weight}s on {len(lines)} routers."
    )
