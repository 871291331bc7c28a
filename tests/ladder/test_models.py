"""The arithmetic that the families plant their answers by, against plainer ways of working it out."""

from ipaddress import IPv4Network
from itertools import permutations

import pytest

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.capacity.loads import PARTS, Loads
from orchestrator.ladder.families.filters.lists import Space, compact, permitted, pruned, sprawling
from orchestrator.ladder.families.migration import puzzle as migration
from orchestrator.ladder.families.migration.detours import forbidden
from orchestrator.ladder.families.migration.puzzle import ISIS, STATIC, Lost, Routing
from orchestrator.ladder.families.rollout.puzzle import plant
from orchestrator.ladder.graph import DOWN, Graph, both_ways, mesh, without

SQUARE = Graph(4, [(0, 1), (1, 2), (2, 3), (3, 0)])


def fit(make):
    for attempt in range(1000):
        try:
            return make(attempt)
        except Unfit:
            continue
    raise AssertionError("nothing was fit")


def cheapest_paths(graph, costs, source, target):
    """By trying every path."""
    found, waiting = [], [(0, [source])]
    while waiting:
        cost, path = waiting.pop()
        if path[-1] == target:
            found.append((cost, path))
            continue
        arcs = (arc for arc in graph.arcs_from(path[-1]) if graph.heads[arc] not in path)
        waiting += [(cost + costs[arc], [*path, graph.heads[arc]]) for arc in arcs]
    return [path for cost, path in found if cost == min(cost for cost, _ in found)]


def keeps_the_rules(puzzle, order):
    costs = puzzle.costs.copy()
    for arc in order:
        costs[arc] = puzzle.changes[arc]
        for rule in puzzle.rules:
            paths = cheapest_paths(puzzle.graph, costs, rule.source, rule.target)
            if any((rule.via in path) != rule.through for path in paths):
                return False
    return True


@pytest.mark.parametrize("size", [4, 9, 40])
def test_no_one_link_cuts_a_mesh(size):
    graph = mesh(Draw(size), size)
    costs = both_ways([1] * len(graph.links))
    assert len(set(map(frozenset, graph.links))) == len(graph.links)
    assert all(graph.distances(without(costs, link)).max() < DOWN for link in range(len(graph.links)))


@pytest.mark.parametrize("seed", range(4))
def test_the_planted_order_keeps_the_rules_and_the_textbooks_do_not(seed):
    puzzle = fit(lambda attempt: plant(Draw(seed, attempt), 10, 6, 6))
    lowering_first = sorted(puzzle.listed, key=lambda arc: puzzle.changes[arc] > puzzle.costs[arc])
    assert keeps_the_rules(puzzle, puzzle.changes)
    assert not any(keeps_the_rules(puzzle, order) for order in (puzzle.listed, lowering_first))


def broken_by(puzzle, costs):
    return {
        rule
        for rule in puzzle.rules
        for path in cheapest_paths(puzzle.graph, costs, rule.source, rule.target)
        if (rule.via in path) != rule.through
    }


@pytest.mark.parametrize("seed", range(12))
def test_an_impossible_rule_is_the_only_one_that_the_last_state_breaks_and_not_by_the_outage(seed):
    puzzle = fit(lambda attempt: plant(Draw(seed, attempt), 10, 6, 6, with_outage=seed > 1, declined=True))
    costs = puzzle.costs.copy()
    costs[list(puzzle.changes)] = list(puzzle.changes.values())
    assert puzzle.impossible in broken_by(puzzle, costs)
    assert broken_by(puzzle, without(costs, *(puzzle.outage or ())[:1])) == {puzzle.impossible}


def test_a_demand_is_halved_over_equal_paths_and_whole_after_a_failure():
    def worst(failures):
        return (Loads(SQUARE, {(0, 2): 10}, failures).worst(both_ways([1] * 4)) // PARTS).tolist()

    assert worst([]) == [5] * 8
    assert worst([0]) == [5] * 4 + [10] * 4


def test_a_flow_is_asymmetric_while_only_one_of_its_ends_has_moved():
    old, new = both_ways([1, 1, 5, 9]), both_ways([5, 9, 1, 1])
    routing, everyone = Routing(SQUARE, ISIS, old, new), frozenset(range(4))
    assert routing.asymmetric(iter([(everyone, frozenset()), (everyone, everyone)])) != set()
    assert routing.asymmetric(iter([(frozenset(), frozenset()), (everyone, everyone)])) == set()


def test_static_routes_that_go_in_the_wrong_order_make_a_loop():
    triangle = Graph(3, [(0, 1), (1, 2), (2, 0)])
    routing = Routing(triangle, STATIC, both_ways([1, 1, 9]), both_ways([1, 9, 1]))
    looping = set()
    for order in permutations(range(3)):
        try:
            routing.asymmetric(routing.states([1, 2, 0], order))
        except Lost:
            looping.add(order)
    assert looping == {order for order in permutations(range(3)) if order.index(1) < order.index(0)}


@pytest.mark.parametrize("seed", range(4))
def test_a_forbidden_detour_is_one_that_only_the_loss_of_a_link_would_bring(seed):
    puzzle = fit(lambda attempt: migration.plant(Draw(seed, attempt), 7, checks=True, by_the_book=False))
    routing, graph = puzzle.routing, puzzle.routing.graph
    whole = (routing.old, routing.new)
    cut = [without(costs, link) for costs in whole for link in range(len(graph.links))]
    detours = forbidden(Draw(seed), puzzle)
    assert detours
    for a, b, via in detours:
        taken = [
            any(via in path for costs in some for path in cheapest_paths(graph, costs, a, b))
            for some in (whole, cut)
        ]
        assert taken == [False, True]


def test_a_long_rollout_has_one_rule_for_each_flow():
    puzzle = fit(lambda attempt: plant(Draw(attempt), 24, 14, 18, one_rule_a_flow=True))
    assert len({(rule.source, rule.target) for rule in puzzle.rules}) == len(puzzle.rules) == 18


@pytest.mark.parametrize("seed", range(4))
def test_a_sprawling_list_permits_what_the_compact_one_does_and_needs_every_entry(seed):
    lans = list(IPv4Network("10.1.0.0/22").subnets(new_prefix=24))
    space = Space(Draw(seed), 4, 2, [IPv4Network("10.2.0.0/24"), IPv4Network("10.2.1.0/24")], 2, 6)
    short = fit(lambda attempt: compact(Draw(seed, attempt), space, space.sources(lans), 10))
    long = sprawling(Draw(seed), space, space.sources(lans[::-1]), permitted(short))
    for cell in range(space.everything.bit_count()):
        first = [next((ok for ok, box in each if box.cells >> cell & 1), False) for each in (short, long)]
        assert first[0] == first[1]
    assert pruned(long) == long
    assert all(permitted(short[:n] + short[n + 1 :]) != permitted(short) for n in range(len(short)))
