"""The agent's clock, which stands still while the agent waits for us."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class AgentClock:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._lock = threading.Lock()
        self._banked = 0.0
        self._since = now()
        self._pauses = 0

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._banked + (0 if self._pauses else self._now() - self._since)

    def stop(self) -> None:
        with self._lock:
            if not self._pauses:
                self._banked += self._now() - self._since
            self._pauses += 1

    def refund(self, seconds: float) -> None:
        """Give back time that turned out to be ours, such as a request that the endpoint failed."""
        with self._lock:
            self._banked -= seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pauses may nest, and overlap between threads."""
        self.stop()
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                self._since = self._now()
