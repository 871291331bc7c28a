"""Rates over a load interval, from byte counts that are read now and then."""

from collections import deque

from orchestrator.router.kernel.ruleset import Key


class Rates:
    def __init__(self) -> None:
        self._readings: dict[Key, deque[tuple[float, int]]] = {}

    def bps(self, key: Key, count: int, now: float, interval: int) -> int:
        """Since the last reading that is an interval old, or else over one interval."""
        readings = self._readings.setdefault(key, deque())
        if not readings or count < readings[-1][1]:
            readings.clear()
            readings.append((now, 0))
        while len(readings) > 1 and readings[1][0] <= now - interval:
            readings.popleft()
        then, before = readings[0]
        if count != readings[-1][1] or now - readings[-1][0] >= 1:
            readings.append((now, count))
        return int(8 * (count - before) / max(now - then, interval))
