"""Sends steady flows, and reports when it really was steady: a busy machine may starve the sender."""

import heapq
import itertools
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from orchestrator.router.traffic.sending import Sender

# A policer starts with up to a second's tokens and a queue starts empty. An extra second's worth of
# packets, sent within the first moments, takes both to where a long flow would have them.
_SURGE_SECONDS = 0.15
_SETTLING_SECONDS = 0.3
# Later than this, packets are not caught up on.
_STALL_SECONDS = 0.025
_SHORTEST_SPELL = 0.12
_SLEEP_SECONDS = 0.002


@dataclass(frozen=True)
class Paced:
    sender: Sender
    packets_a_second: float
    surge: bool


@dataclass
class Log:
    """Times are on the clock that also stamps arrivals."""

    steady: list[tuple[float, float]] = field(default_factory=list)
    sent_at: dict[str, list[float]] = field(default_factory=dict)


def run(flows: Sequence[Paced], steady_seconds: float, most_seconds: float) -> Log:
    """Send until `steady_seconds` have been steady, or for `most_seconds` in all."""
    log = Log(sent_at={flow.sender.stream.token: [] for flow in flows})
    began = origin = time.time()
    steady_from, surging = float("inf"), True
    for due, index in heapq.merge(*(_schedule(flow, index) for index, flow in enumerate(flows))):
        if (early := origin + due - time.time()) > 0:
            time.sleep(max(early, _SLEEP_SECONDS))
        now = time.time()
        late = now - origin - due
        if surging and due > _SURGE_SECONDS:
            origin, steady_from, surging = origin + late, now + _SETTLING_SECONDS, False
        elif not surging and late > _STALL_SECONDS:
            if now - late - steady_from >= _SHORTEST_SPELL:
                log.steady.append((steady_from, now - late))
                steady_seconds -= now - late - steady_from
            # Buckets refilled and queues drained meanwhile; using that up takes about as long again.
            owed = max(steady_from - (now - late), 0)
            origin, steady_from = origin + late, now + min(owed + 1.5 * late, 1.0)
        if now - steady_from >= max(steady_seconds, _SHORTEST_SPELL):
            log.steady.append((steady_from, now))
            break
        if now - began > most_seconds:
            break
        sender = flows[index].sender
        log.sent_at[sender.stream.token].append(sender.send())
    return log


def _schedule(flow: Paced, index: int) -> Iterator[tuple[float, int]]:
    # Without jitter, one flow may always come just after a full queue frees a place, and take them all.
    jitter = random.Random(flow.sender.stream.token)
    steady = ((n + jitter.random()) / flow.packets_a_second for n in itertools.count())
    extra = int(flow.packets_a_second) if flow.surge else 0
    surge = (_SURGE_SECONDS * n / extra for n in range(extra))
    return ((due, index) for due in heapq.merge(steady, surge))
