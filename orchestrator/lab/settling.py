"""Decides when a network has converged.

That routes stand still proves little: a dead neighbour keeps its routes until its timer runs out. So a
network has settled when its state stands still, and every timer that ran at the last change has since
fired or been restarted. That needs no knowledge of a protocol, and honours timers that an agent sets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

# All in lab time. The cap has room for the slowest default: RIP's timeout and garbage collection.
CAP_SECONDS = 600.0
# One timer may start another without a change of state, as when a new LSA schedules an SPF run.
_QUIET_SECONDS = 10.0
_QUIET_WITHOUT_TIMERS = 0.25
# Timers further off than this are refreshes and ageing, which change nothing.
_HORIZON_SECONDS = 300.0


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

    def shares_a_timer_with(self, earlier: "_Snapshot") -> bool:
        """Timers have no identity but their name and when they are due, as closely as we can tell."""
        least, most = self.start - earlier.end - 0.01, self.end - earlier.start + 0.01
        return any(
            least <= before - left <= most
            for key, timers in self.timers.items()
            for left in timers
            for before in earlier.timers.get(key, ())
            if before <= _HORIZON_SECONDS
        )


def settle(clock: Clock, sample: Callable[[], Sequence[Sample]]) -> bool:
    """Let lab time pass until the devices have converged. False if they had not by the cap."""
    give_up = clock.now() + CAP_SECONDS
    changed = latest = _snapshot(clock, sample)
    while clock.now() < give_up:
        clock.wait(clock.step if latest.timers else _QUIET_WITHOUT_TIMERS)
        latest = _snapshot(clock, sample)
        quiet = _QUIET_SECONDS if latest.timers else _QUIET_WITHOUT_TIMERS
        if latest.busy or latest.states != changed.states:
            changed = latest
        elif latest.start - changed.end >= quiet and not latest.shares_a_timer_with(changed):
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
    return _Snapshot(start, clock.now(), tuple(each.state for each in samples), timers, busy)
