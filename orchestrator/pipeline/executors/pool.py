"""Keeps an executor busy, and stops it in order however the run ends."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

import structlog

from orchestrator.pipeline.executors.protocol import Emit, Executor, T, Work, WorkerLostError

ATTEMPTS = 3

Item = TypeVar("Item")

log = structlog.get_logger()


class StoppedError(Exception):
    """The pool is closing, so this work has no result worth keeping."""


class Pool:
    def __init__(self, executor: Executor, jobs: int | None = None) -> None:
        self._executor = executor
        self._closing = threading.Event()
        self.capacity = executor.capacity()
        self.jobs = jobs or self.capacity

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._executor.close()

    def run(self, work: Work[T], emit: Emit = lambda _: None, /, **context: object) -> T:
        """Do the work in a worker, and again if the worker is lost. `context` goes into the warning."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                result = self._executor.run(work, emit)
            except WorkerLostError as error:
                self._refuse_if_closing()
                log.warning(str(error), attempt=attempt, **context)
            else:
                # Work that was told to stop may have been cut short anywhere.
                self._refuse_if_closing()
                return result
        raise WorkerLostError(f"its worker was lost {ATTEMPTS} times; is the machine short of memory?")

    def each(self, function: Callable[[Item], object], items: Iterable[Item]) -> None:
        """Call the function on `jobs` items at once. The first exception, or Ctrl-C, closes the pool."""
        remaining, taking = iter(items), threading.Lock()
        failures: list[BaseException] = []

        def drain() -> None:
            try:
                while not self._closing.is_set():
                    with taking:
                        item = next(remaining)
                    function(item)
            except (StopIteration, StoppedError):
                pass
            except BaseException as error:
                failures.append(error)
                self.close()

        with ThreadPoolExecutor(self.jobs) as threads:
            try:
                for future in [threads.submit(drain) for _ in range(self.jobs)]:
                    future.result()
            except BaseException:
                self.close()
                raise
        if failures:
            raise failures[0]

    def _refuse_if_closing(self) -> None:
        if self._closing.is_set():
            raise StoppedError
