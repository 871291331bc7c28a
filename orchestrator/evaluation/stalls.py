"""Finds when a link held packets up. A busy machine may starve the process that carries its frames."""

from collections.abc import Iterable

from orchestrator.router.traffic.watching import Crossing

Spell = tuple[float, float]

_STALL_SECONDS = 0.025
# The backlog comes in one burst, and queues and buckets take this many times the stall to get over it.
_RECOVERY = 2


def between_stalls(crossings: Iterable[Crossing]) -> list[Spell]:
    """The times of sending that no stall has touched."""
    left: dict[tuple[float, int], float] = {}
    stalls = []
    for each in sorted(crossings, key=lambda each: each.at):
        # With the same time to live, it has met no router, and so no queue that a config has made.
        hop = each.sent_at, each.ttl
        if each.is_leaving:
            left[hop] = each.at
        elif (late := each.at - left.pop(hop, each.at)) > _STALL_SECONDS:
            stalls.append((each.sent_at, each.at + _RECOVERY * late))
    spells, since = [], 0.0
    for start, end in sorted(stalls):
        if start > since:
            spells.append((since, start))
        since = max(since, end)
    return [*spells, (since, float("inf"))]
