"""Decides when a network has converged.

That routes stand still proves little: a dead neighbour keeps its routes until its timer runs out. So a
network has settled when its state stands still, and every timer that ran at the last change has since
fired or been restarted. That needs no knowledge of a protocol, and honours timers that an agent sets.
"""

import time
from collections.abc import Callable, Mapping, Sequence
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
# With a Watch: how long to go without a full sample.
_MOST_UNSEEN_SECONDS = 45.0

# The name and the seconds left of each running timer.
Timers = Sequence[tuple[str, float]]


@dataclass(frozen=True)
class Sample:
    """One device at one moment."""

    # Stands still once the device has converged.
    state: str
    timers: Timers = ()
    # An exchange has begun and not ended.
    busy: bool = False


class Clock(Protocol):
    # How much lab time to let pass between samples.
    step: float

    def now(self) -> float: ...

    def wait(self, seconds: float) -> None: ...

    def drain(self) -> bool:
        """Wait briefly until nothing has work in hand. False if something still has."""


class Watch(Protocol):
    """Cheap news of the devices, so that they are sampled only when that can decide something."""

    def glance(self) -> bool:
        """Let a few seconds pass. True if a route has changed since the last call."""

    def timers(self, device: int) -> Timers: ...


@dataclass(frozen=True)
class _Reading:
    """Devices' timers, read at some moments between two."""

    start: float
    end: float
    timers: Mapping[int, Timers]

    def shares_a_timer_with(self, earlier: "_Reading", horizon: float) -> bool:
        """Timers have no identity but their name and when they are due, as closely as we can tell."""
        least, most = self.start - earlier.end - 0.01, self.end - earlier.start + 0.01
        return any(
            name == same and least <= before - left <= most
            for device, timers in self.timers.items()
            for same, before in earlier.timers.get(device, ())
            if least <= before <= horizon
            for name, left in timers
        )


@dataclass(frozen=True)
class _Snapshot(_Reading):
    states: tuple[str, ...]
    busy: bool
    idle: bool


def settle(
    clock: Clock,
    sample: Callable[[], Sequence[Sample]],
    real_seconds: float = CAP_SECONDS,
    watch: Watch | None = None,
) -> bool:
    """Let lab time pass until the devices have converged. False if they had not by a cap."""
    give_up, deadline = clock.now() + CAP_SECONDS, time.monotonic() + real_seconds
    if watch:
        _await_news(clock, watch, lambda: False)
    changed = watched = latest = rested = _snapshot(clock, sample)
    horizons = list(_HORIZONS)
    while clock.now() < min(give_up, rested.end + _RESTLESS_SECONDS) and time.monotonic() < deadline:
        if watch and latest.timers and not latest.busy:
            # The first round's end need not wait for the quiet, and the last must.
            until = changed.end + _QUIET_SECONDS if len(horizons) < len(_HORIZONS) else 0
            _await_news(clock, watch, _Round(clock, watch, watched, next(iter(horizons), 0), until).goes_on)
        else:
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


class _Round:
    """Follows the timers of one reading, and asks no more devices than it must."""

    def __init__(self, clock: Clock, watch: Watch, watched: _Reading, horizon: float, until: float) -> None:
        self._clock, self._watch, self._watched, self._horizon = clock, watch, watched, horizon
        self._until = until
        self._devices = list(watched.timers)

    def goes_on(self) -> bool:
        if self._clock.now() < self._until:
            return True
        while self._devices:
            start, timers = self._clock.now(), {self._devices[-1]: self._watch.timers(self._devices[-1])}
            if _Reading(start, self._clock.now(), timers).shares_a_timer_with(self._watched, self._horizon):
                return True
            self._devices.pop()
        return False


def _await_news(clock: Clock, watch: Watch, waiting: Callable[[], bool]) -> None:
    """Until routes have changed and then paused, or else until there is nothing to wait for."""
    end, stirred = clock.now() + _MOST_UNSEEN_SECONDS, False
    while clock.now() < end:
        if watch.glance():
            stirred = True
        elif stirred or not waiting():
            return


def _snapshot(clock: Clock, sample: Callable[[], Sequence[Sample]]) -> _Snapshot:
    idle = clock.drain()
    start = clock.now()
    samples = sample()
    timers = {device: each.timers for device, each in enumerate(samples) if each.timers}
    busy = not idle or any(each.busy for each in samples)
    return _Snapshot(start, clock.now(), timers, tuple(each.state for each in samples), busy, idle)
