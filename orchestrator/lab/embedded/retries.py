"""Holds the fast clock back for TCP, whose timers are the kernel's and do not leap.

While data is unacknowledged, lab time stops for one retry each time the data's age has doubled. So a session
outlives the outages that it would with TCP's own back-off, however long the machine takes between stops.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass

# All times are in nanoseconds.
_SHORTEST_STEP = 10**9
# The kernel's timers may fire an eighth late.
_LATENESS = 1.15
# The kernel's back-off grows to minutes while an agent thinks, which is too long to wait for.
_LONGEST_STOP = 15 * 10**9


@dataclass
class _Loss:
    # In lab time.
    since: int
    next_stop: int
    # In real time, while the clock is stopped.
    retried_by: float | None = None

    def limit(self, now: int, retry_within: int) -> int:
        if now >= self.next_stop:
            real = time.monotonic_ns()
            if self.retried_by is None:
                self.retried_by = real + min(retry_within * _LATENESS, _LONGEST_STOP)
            elif real >= self.retried_by:
                self.next_stop, self.retried_by = now + max(now - self.since, _SHORTEST_STEP), None
        return self.next_stop


class Retries:
    def __init__(self) -> None:
        self._losses: dict[int, _Loss] = {}

    def limit(self, now: int, waiting: Mapping[int, int]) -> float:
        """How far lab time may leap. `waiting` tells how soon each thread with data out retries."""
        self._losses = {thread: self._losses.get(thread) or _Loss(now, now) for thread in waiting}
        return min((self._losses[each].limit(now, waiting[each]) for each in waiting), default=math.inf)
