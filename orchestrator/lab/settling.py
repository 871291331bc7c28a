"""Decides when a network has converged.

That routes stand still proves little: a dead neighbour keeps its routes until its timer runs out. So a
network has settled when its state stands still, and every timer that ran at the last change has since
fired or been restarted. That needs no knowledge of a protocol, and honours timers that an agent sets.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

# All in lab time. The cap has room for the slowest default: RIP's timeout and garbage collection.
CAP_SECONDS = 600.0
# Daemons that have had work in hand at every look for this long will never be done.
_RESTLESS_SECONDS = 120.0
_QUIET_SECONDS = 10.0
_QUIET_WITHOUT_TIMERS = 0.25
# How far off a timer may be and still be waited for, in each of two rounds. Beyond the first are refreshes
# and ageing, which change nothing. The second is for what the first has set in train: an IS-IS election,
# for one, is held at the hello after its timer has fired.
_HORIZONS = (300.0, 60.0)


@dataclass(frozen=True)
class Sample:
    """One device at one moment."""

    # Stands still once the device has converged.
    state: str
    # The name and the seconds left of each running timer.
    timers: Sequence[tuple[str, float]] = ()
    # An exchange has begun and not ended.
    busy: bool = False


class Clock(Protocol):
    # How much lab time to let pass between samples.
    step: float

    def now(self) -> float: ...

    def wait(self, seconds: float) -> None: ...

    def drain(self) -> bool:
        """Wait briefly until nothing has work in hand. False if something still has."""


@dataclass(frozen=True)
class _Snapshot:
    start: float
    end: float
    states: tuple[str, ...]
    # Seconds left, by device and name.
    timers: dict[tuple[int, str], list[float]]
    busy: bool
    idle: bool

    def shares_a_timer_with(self, earlier: "_Snapshot", horizon: float) -> bool:
        """Timers have no identity but their name and when they are due, as closely as we can tell."""
        least, most = self.start - earlier.end - 0.01, self.end - earlier.start + 0.01
        return any(
            least <= before - left <= most
            for key, timers in self.timers.items()
            for left in timers
            for before in earlier.timers.get(key, ())
            if before <= horizon
        )


def settle(clock: Clock, sample: Callable[[], Sequence[Sample]], real_seconds: float = CAP_SECONDS) -> bool:
    """Let lab time pass until the devices have converged. False if they had not by a cap."""
    give_up, deadline = clock.now() + CAP_SECONDS, time.monotonic() + real_seconds
    changed = watched = latest = rested = _snapshot(clock, sample)
    horizons = list(_HORIZONS)
    while clock.now() < min(give_up, rested.end + _RESTLESS_SECONDS) and time.monotonic() < deadline:
        clock.wait(clock.step if latest.timers else _QUIET_WITHOUT_TIMERS)
        latest = _snapshot(clock, sample)
        rested = latest if latest.idle else rested
        if latest.busy or latest.states != changed.states:
            changed, watched, horizons = latest, latest, list(_HORIZONS)
            continue
        while horizons and not latest.shares_a_timer_with(watched, horizons[0]):
            watched, horizons = latest, horizons[1:]
        quiet = _QUIET_SECONDS if latest.timers else _QUIET_WITHOUT_TIMERS
        if not horizons and latest.start - changed.end >= quiet:
            return True
    return False


def _snapshot(clock: Clock, sample: Callable[[], Sequence[Sample]]) -> _Snapshot:
    idle = clock.drain()
    start = clock.now()
    samples = sample()
    timers: dict[tuple[int, str], list[float]] = {}
    for device, each in enumerate(samples):
        for name, left in each.timers:
            timers.setdefault((device, name), []).append(left)
    busy = not idle or any(each.busy for each in samples)
    return _Snapshot(start, clock.now(), tuple(each.state for each in samples), timers, busy, idle)
