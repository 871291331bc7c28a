"""Plants an order in which a region can move to OSPF, and puts reverse path checks wherever it allows.

Router 0 is the gateway, and as a target it stands for all that lies outside. It tells the backbone only a
summary, and the region only a default, so a router uses OSPF for just those LANs that OSPF itself reaches.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.graph import DOWN, Graph, Numbers, both_ways, mesh

STATIC, RIP, ISIS = "static routes", "RIP", "IS-IS"
GATEWAY = 0

_ORDERS_TRIED = 6

# The routers that run OSPF, and those of them that prefer it to their old routes.
State = tuple[frozenset[int], frozenset[int]]
# By target and then by router, the arc that it sends on, if it has a route.
Hops = list[list[int | None]]


class Lost(Exception):
    """Some traffic meets a loop, or a router with no route."""


class Routing:
    def __init__(self, graph: Graph, kind: str, old: Numbers, new: Numbers) -> None:
        self.graph, self.kind, self.old, self.new = graph, kind, old, new
        self._heads, self._tails = graph.heads.tolist(), graph.tails.tolist()
        self.everyone = frozenset(range(graph.size))
        self.before = self._hops(old)
        self.ospf = cache(lambda running: self._hops(self._among(new, running)))
        self._rip = cache(lambda speaking: self._hops(self._among(old, speaking)))

    def states(self, starts: Sequence[int], flips: Sequence[int] | None) -> Iterator[State]:
        """OSPF is started in one order. Unless it takes over at once, it is then preferred in another."""
        for count in range(1, len(starts) + 1):
            running = frozenset(starts[:count])
            eager = running if flips is None else running & {GATEWAY}
            yield running, frozenset() if self.kind == STATIC else eager
        early = frozenset() if self.kind == STATIC else frozenset([GATEWAY])
        for count in range(1, len(flips or ()) + 1):
            yield self.everyone, early.union((flips or ())[:count])

    def asymmetric(self, states: Iterator[State]) -> set[int]:
        """The arcs whose far end takes in some packet that it would not answer that way. Raises Lost."""
        found = set()
        for hops in map(self.hops_in, states):
            for source, target in permutations(range(self.graph.size), 2):
                arcs = self.path(hops[target], source, target)
                found |= {arc for arc in arcs if hops[source][self._heads[arc]] != arc ^ 1}
        return found

    def hops_in(self, state: State) -> Hops:
        return [self._towards(state, target) for target in range(self.graph.size)]

    def path(self, hops: list[int | None], source: int, target: int) -> list[int]:
        arcs: list[int] = []
        while source != target:
            if (arc := hops[source]) is None or arc in arcs:
                raise Lost
            arcs.append(arc)
            source = self._heads[arc]
        return arcs

    def _towards(self, state: State, target: int) -> list[int | None]:
        running, preferring = state
        ospf, old = self.ospf(running), self.before[target]
        # For the outside, OSPF's routes are longer prefixes than the old default.
        moved = {n for n in (running if target == GATEWAY else preferring) if ospf[target][n] is not None}
        if self.kind == RIP and target != GATEWAY:
            # RIP passes on only the routes that are in the table. Without one, a router goes by its default.
            heard = self._rip(self.everyone - moved)[target]
            out = [ospf[GATEWAY][n] if n in preferring else None for n in range(len(old))]
            old = [_first(heard[n], out[n], self.before[GATEWAY][n]) for n in range(len(old))]
        return [ospf[target][n] if n in moved else old[n] for n in range(len(old))]

    def _among(self, costs: Numbers, routers: frozenset[int]) -> Numbers:
        up = [a in routers and b in routers for a, b in zip(self._tails, self._heads, strict=True)]
        return np.where(up, costs, DOWN)

    def _hops(self, costs: Numbers) -> Hops:
        graph = self.graph
        to = graph.distances(costs)
        hops: Hops = [[None] * graph.size for _ in range(graph.size)]
        on = (to[:, graph.tails] == costs + to[:, graph.heads]) & (to[:, graph.tails] < DOWN)
        for target, arc in np.argwhere(on).tolist():
            if hops[target][self._tails[arc]] is not None:
                # With equal-cost paths, whether a packet is lost would depend on its hash.
                raise Unfit
            hops[target][self._tails[arc]] = arc
        return hops


def _first(*arcs: int | None) -> int | None:
    return next((arc for arc in arcs if arc is not None), None)


@dataclass(frozen=True)
class Puzzle:
    routing: Routing
    starts: list[int]
    # The order in which the old routing is removed.
    removals: list[int]
    # The arcs whose far end checks sources strictly.
    checked: list[int]
    # The routers, the furthest from the gateway first.
    inward: list[int]

    def moments(self) -> list[Hops]:
        """The routing at first, and after each planted write that changes it."""
        routing = self.routing
        states = routing.states(self.starts, self.removals if routing.kind == STATIC else None)
        return [routing.before, *map(routing.hops_in, states)]


def plant(draw: Draw, size: int, *, checks: bool, by_the_book: bool) -> Puzzle:
    """Each region has its own tries, so that many regions need not all be fit at once."""
    kind = draw.pick([STATIC, ISIS, ISIS, *[RIP] * (size % 2)])
    for _ in range(60):
        try:
            return _plant(draw, size, kind, checks, by_the_book)
        except Unfit:
            continue
    raise Unfit


def _plant(draw: Draw, size: int, kind: str, checks: bool, by_the_book: bool) -> Puzzle:
    # Counted in hops, only a ring of odd length has no equal paths.
    graph = Graph(size, [(n, (n + 1) % size) for n in range(size)]) if kind == RIP else mesh(draw, size)
    old, new = (both_ways([draw.between(11, 99) for _ in graph.links]) for _ in range(2))
    routing = Routing(graph, kind, np.ones_like(old) if kind == RIP else old, new)
    if routing.before == routing.ospf(routing.everyone):
        raise Unfit
    hops = graph.distances(np.ones_like(old), [GATEWAY])[0]
    inward = sorted(range(size), key=lambda node: -int(hops[node]))

    def asymmetric(starts: Sequence[int], flips: Sequence[int] | None) -> set[int] | None:
        try:
            return routing.asymmetric(routing.states(starts, flips))
        except Lost:
            return None

    tries = [(draw.shuffled(inward), draw.shuffled(inward)) for _ in range(_ORDERS_TRIED)]
    safe = [
        (found, starts, removals)
        for starts, removals in ([(inward, inward)] if by_the_book else tries)
        if (found := asymmetric(starts, removals if kind == STATIC else None)) is not None
    ]
    if not safe:
        raise Unfit
    loose, starts, removals = min(safe, key=lambda each: len(each[0]))
    checked = [arc for arc in range(len(old)) if checks and arc not in loose]
    both = (inward, inward[::-1])
    # From either end: at once, or dormant behind a higher distance and then preferred.
    textbook = [(a, b) for a in both for b in (*both, *[None] * (kind != STATIC))]
    for plan in () if by_the_book else textbook:
        if (found := asymmetric(*plan)) is not None and not found.intersection(checked):
            raise Unfit
    return Puzzle(routing, starts, removals, checked, inward)
