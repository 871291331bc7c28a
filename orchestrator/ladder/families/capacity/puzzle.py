"""Optimises the costs first, and then gives each link little more bandwidth than those costs need."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.capacity.loads import PARTS, Loads
from orchestrator.ladder.graph import Graph, Numbers, both_ways, mesh
from orchestrator.ladder.ticket import Level

# The textbook's cost is this, divided by the bandwidth in Mbit/s.
REFERENCE_MBPS = 10_000
LARGEST_ORDER = 200

_ORDERS, _LEAST_MBPS, _STEP_MBPS = 3, 20, 5
# Up to here, the solution is cut down until each of its lines is needed.
_MOST_PRUNED = 20


@dataclass(frozen=True)
class Shape(Level):
    size: int
    demands: int
    # None for every link.
    failures: int | None
    # The least bandwidth beyond what the planted costs need, in percent.
    slack: int
    moves: int
    # Those that have demands.
    sites: int = 24

    @property
    def routers(self) -> int:
        return self.size


@dataclass(frozen=True)
class Puzzle:
    graph: Graph
    today: Numbers
    planted: Numbers
    # By link.
    mbps: list[int]
    failures: list[int]
    demands: dict[tuple[int, int], int]
    # Further demands, each of which has a link at risk beside its first end.
    orders: dict[tuple[int, int], int]
    # The arcs that today's costs overload, the worst first.
    overloaded: list[int]


def plant(draw: Draw, shape: Shape) -> Puzzle:
    graph = mesh(draw, shape.size)
    links = range(len(graph.links))
    failures = sorted(draw.some(links, shape.failures or len(links)))
    sites = draw.some(range(shape.size), shape.sites)
    demands = {pair: draw.between(10, 60, 5) for pair in draw.some(combinations(sites, 2), shape.demands)}
    exposed = draw.shuffled(sorted({end for link in failures for end in graph.links[link]}))
    buyers = sorted(exposed, key=lambda node: len(graph.arcs_from(node)))[: _ORDERS * shape.untidy]
    others = [site for site in sites if site not in buyers]
    orders = {(buyer, draw.pick(others)): draw.between(60, LARGEST_ORDER, 5) for buyer in buyers}
    loads = Loads(graph, {p: demands.get(p, 0) + orders.get(p, 0) for p in demands | orders}, failures)
    today = both_ways([draw.between(11, 60) for _ in links])
    planted = _balanced(draw, loads, today, shape.moves)
    mbps = [_bandwidth(draw, shape, int(each)) for each in loads.worst(planted).reshape(-1, 2).max(axis=1)]
    room = both_ways(mbps) * PARTS

    def over(costs: Numbers, percent: int = 100) -> list[int]:
        used = loads.worst(costs) * 100_000 // room
        return sorted(np.flatnonzero(used > percent * 1000).tolist(), key=lambda arc: -int(used[arc]))

    overloaded = over(today, 101)
    if len(overloaded) < shape.number or max(mbps) > REFERENCE_MBPS:
        raise Unfit
    textbook = both_ways([REFERENCE_MBPS // each for each in mbps])
    if shape.by_the_book:
        if over(textbook, 99):
            raise Unfit
    elif not (over(textbook, 101) and over(np.ones_like(today), 101)):
        raise Unfit
    while shape.size <= _MOST_PRUNED:
        before = planted
        for arc in np.flatnonzero(planted != today):
            fewer = planted.copy()
            fewer[arc] = today[arc]
            planted = planted if (loads.worst(fewer) > room).any() else fewer
        if planted is before:
            break
    return Puzzle(graph, today, planted, mbps, failures, demands, orders, overloaded)


def _bandwidth(draw: Draw, shape: Shape, load: int) -> int:
    slack, least = shape.slack, _LEAST_MBPS
    if shape.untidy:
        # With one ratio for all, the bandwidths would spell out the planted loads, and those the paths.
        slack += draw.between(0, 60 if draw.one_in(4) else 12)
        least = draw.between(least, 4 * least, _STEP_MBPS)
    return max(least, -(-load * (100 + slack) // (100 * PARTS * _STEP_MBPS)) * _STEP_MBPS)


def _balanced(draw: Draw, loads: Loads, costs: Numbers, moves: int) -> Numbers:
    """A local search for even loads. Costs drawn at random would leave room for many other answers."""

    def strain(worst: Numbers) -> int:
        return int(((worst // PARTS) ** 2).sum())

    worst = loads.worst(costs)
    for _ in range(moves):
        tried = costs.copy()
        for _ in range(1 + len(costs) // 100):
            by_load = sorted(draw.some(range(len(costs)), 4), key=lambda arc: int(worst[arc]))
            lowers = draw.one_in(2)
            link = by_load[0 if lowers else -1] // 2
            cost = int(costs[2 * link])
            moved = draw.between(1, max(1, cost * 2 // 3)) if lowers else cost + draw.between(3, 40)
            tried[2 * link : 2 * link + 2] = moved
        if strain(found := loads.worst(tried)) < strain(worst):
            costs, worst = tried, found
    return costs
