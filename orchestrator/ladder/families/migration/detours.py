"""Detours that the planted order never takes, and that cutting a link out of either protocol would.

Without rules against them, a region can be pruned to a tree, on which the order does not matter.
"""

from collections import Counter
from itertools import combinations

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.migration.puzzle import Puzzle
from orchestrator.ladder.graph import without

# A source, a target, and a router that traffic between them does not cross, in either direction.
Detour = tuple[int, int, int]


def forbidden(draw: Draw, puzzle: Puzzle) -> list[Detour]:
    """Few, but for each link and protocol one that its loss would force, if there is any."""
    routing, graph = puzzle.routing, puzzle.routing.graph
    moments = puzzle.moments()
    unused: list[Detour] = []
    for a, b in combinations(range(1, graph.size), 2):
        paths = (routing.path(hops[to], start, to) for hops in moments for start, to in ((a, b), (b, a)))
        crossed = {int(graph.heads[arc]) for path in paths for arc in path}
        unused += [(a, b, via) for via in range(graph.size) if via not in crossed]
    forced = []
    for costs in (routing.old, routing.new):
        for link in range(len(graph.links)):
            far = graph.distances(without(costs, link))
            forced.append([(a, b, via) for a, b, via in unused if far[via, a] + far[b, via] == far[b, a]])
    chosen = []
    while counts := Counter(detour for each in forced for detour in each):
        most = max(counts.values())
        chosen.append(draw.pick([detour for detour, count in counts.items() if count == most]))
        forced = [each for each in forced if chosen[-1] not in each]
    return draw.shuffled(chosen)
