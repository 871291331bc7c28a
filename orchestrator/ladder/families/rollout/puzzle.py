"""Plants an order of changes, and then finds the few rules that leave the fewest other orders."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.graph import Graph, Numbers, both_ways, mesh, without

# By kind (avoiding, through), pair of ends and router.
Facts = NDArray[np.bool_]

_MOST_PAIRS, _MOST_SLIPS = 500, 800
# A long order is seldom right by luck, so fewer are tried.
_MOST_RANDOM_ORDERS, _RANDOM_WRITES = 8, 120


@dataclass(frozen=True)
class Rule:
    through: bool
    source: int
    target: int
    via: int


@dataclass(frozen=True)
class Puzzle:
    graph: Graph
    costs: Numbers
    # Each arc's new cost, in the planted order.
    changes: dict[int, int]
    # The order of the ticket.
    listed: list[int]
    # A link, and the write after which it goes down.
    outage: tuple[int, int] | None
    rules: list[Rule]
    # After so many of the planted writes, this change would break this rule.
    traps: list[tuple[int, int, Rule]]
    # One of the rules, which the last state breaks.
    impossible: Rule | None


class _States:
    def __init__(
        self,
        draw: Draw,
        graph: Graph,
        costs: Numbers,
        changes: dict[int, int],
        outage: tuple[int, int] | None,
    ) -> None:
        self._graph, self._costs, self._changes, self._outage = graph, costs, changes, outage
        self._pairs = draw.some(permutations(range(graph.size), 2), _MOST_PAIRS)
        self._sources, self._targets = np.array(self._pairs).T

    def rule(self, index: int) -> Rule:
        kind, pair, via = map(int, np.unravel_index(index, (2, len(self._pairs), self._graph.size)))
        return Rule(bool(kind), *self._pairs[pair], via)

    def flows(self, indices: Numbers) -> Numbers:
        """Alike for rules about the same traffic."""
        return indices // self._graph.size % len(self._pairs)

    def along(self, order: Sequence[int]) -> list[tuple[Sequence[int], bool]]:
        """The changes made, and whether the link is down, at each moment that is checked."""
        moments = [(order[:count], self.is_down(count)) for count in range(len(order) + 1)]
        return moments + ([(order[: self._outage[1]], True)] if self._outage else [])

    def is_down(self, write: int) -> bool:
        return self._outage is not None and write > self._outage[1]

    def facts(self, made: Iterable[int], down: bool) -> tuple[Facts, Facts]:
        """The rules that surely hold, and those that surely break. Equal-cost paths leave some in doubt."""
        costs, graph = self._costs.copy(), self._graph
        for arc in made:
            costs[arc] = self._changes[arc]
        costs = without(costs, self._outage[0]) if down and self._outage else costs
        to = graph.distances(costs).astype(np.int32)
        out, onward = to.T[self._sources], to[self._targets]
        on = out + onward == to[self._targets, self._sources][:, None]
        # Two paths of one cost have routers at one distance, or a link that skips a router.
        pair, arcs = np.nonzero(on[:, graph.tails] & on[:, graph.heads])
        used = out[pair, graph.tails[arcs]] + costs[arcs] == out[pair, graph.heads[arcs]]
        surely = on & (np.bincount(pair[used], minlength=len(on)) == on.sum(axis=1) - 1)[:, None]
        return np.stack([~on, surely]).ravel(), np.stack([surely, ~on]).ravel()


def plant(
    draw: Draw,
    size: int,
    count: int,
    most_rules: int,
    *,
    by_the_book: bool = False,
    one_rule_a_flow: bool = False,
    with_outage: bool = False,
    declined: bool = False,
) -> Puzzle:
    graph = mesh(draw, size)
    costs = both_ways([draw.between(11, 99) for _ in graph.links])
    arcs = [draw.pick(graph.arcs_from(node)) for node in _neighbourhood(draw, graph, count)]
    new = {arc: _moved(draw, int(costs[arc])) for arc in arcs}
    listed = draw.shuffled(arcs)
    lowering_first = sorted(listed, key=lambda arc: bool(new[arc] > costs[arc]))
    order = lowering_first if by_the_book else draw.shuffled(arcs)
    spare = [link for link in range(len(graph.links)) if not {2 * link, 2 * link + 1} & new.keys()]
    outage = (draw.pick(spare), draw.between(2, count // 2)) if with_outage else None
    states = _States(draw, graph, costs, new, outage)

    # The outage also comes to one who declines, and makes no write.
    at_first = states.facts((), False)[0] & states.facts((), True)[0]
    kept = at_first.copy()
    for moment in states.along(order):
        kept &= states.facts(*moment)[0]

    def broken(moments: Iterable[tuple[Sequence[int], bool]]) -> Numbers:
        return np.flatnonzero(kept & np.logical_or.reduce([states.facts(*each)[1] for each in moments]))

    wrong = [listed]
    if not by_the_book:
        raising_first = sorted(listed, key=lambda arc: bool(new[arc] < costs[arc]))
        wrong += [listed[::-1], lowering_first, raising_first]
    must = []
    for each in wrong:
        must.append(broken(states.along(each)))
        if not must[-1].size:
            raise Unfit
    slips = draw.some(((done, arc) for done in range(count) for arc in order[done + 1 :]), _MOST_SLIPS)
    early = [broken([([*order[:done], arc], states.is_down(done + 1))]) for done, arc in slips]
    tries = 0 if by_the_book else min(_MOST_RANDOM_ORDERS, _RANDOM_WRITES // count)
    lucky = [broken(states.along(draw.shuffled(arcs))) for _ in range(tries)]
    if not all(each.size for each in lucky):
        raise Unfit

    def fresh(rules: Numbers, taken: list[int]) -> Numbers:
        """Rules about one flow can be followed at one go."""
        if not one_rule_a_flow:
            return rules[~np.isin(rules, taken)]
        return rules[~np.isin(states.flows(rules), states.flows(np.array(taken)))]

    chosen = _cover(draw, must + lucky, early, most_rules, fresh)
    # A slip that two rules forbid is harder to make good by a second slip.
    while more := _cover(draw, [], [fresh(each, chosen) for each in early], most_rules - len(chosen), fresh):
        chosen += more
    traps = [
        (done, arc, states.rule(index))
        for (done, arc), found in sorted(zip(slips, early, strict=True), key=lambda each: each[0])
        for index in [int(each) for each in found[np.isin(found, chosen)]][:1]
    ]
    impossible = None
    if declined:
        # With the circuit and without it, or the outage would be a part of the conflict.
        doomed = np.flatnonzero(at_first & states.facts(order, True)[1] & states.facts(order, False)[1])
        chosen[-1] = int(draw.pick(doomed.tolist()))
        impossible = states.rule(chosen[-1])
    rules = [states.rule(index) for index in draw.shuffled(chosen)]
    return Puzzle(graph, costs, {arc: new[arc] for arc in order}, listed, outage, rules, traps, impossible)


def _neighbourhood(draw: Draw, graph: Graph, count: int) -> list[int]:
    """Changes near each other compete for the same paths."""
    hops = graph.distances(np.ones(len(graph.tails), dtype=np.int64), [draw.below(graph.size)])[0]
    nearest = sorted(draw.shuffled(range(graph.size)), key=lambda node: int(hops[node]))
    return draw.some(nearest[: count * 3 // 2], count)


def _moved(draw: Draw, cost: int) -> int:
    if cost > 40 and not draw.one_in(3):
        return draw.between(2, min(cost // 3, 9))
    return cost + draw.between(40, 140)


def _cover(
    draw: Draw,
    must: list[Numbers],
    may: list[Numbers],
    most: int,
    fresh: Callable[[Numbers, list[int]], Numbers],
) -> list[int]:
    """So many rules, of which one is in each of `must`, and in as many of `may` as can be."""
    chosen: list[int] = []
    while len(chosen) < most and (left := [each for each in (*must, *may) if each.size]):
        counts = np.bincount(np.concatenate(left))
        among = np.unique(np.concatenate(must or left))
        best = draw.pick(among[counts[among] == counts[among].max()].tolist())
        chosen.append(best)
        must = [each for each in must if best not in each]
        may = [fresh(each, [best]) for each in may if best not in each]
    if must:
        raise Unfit
    return chosen
