"""The seam between a run and the processes that do its work."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from orchestrator.errors import NetConfBenchError

T = TypeVar("T")

# Takes what the work says as it goes. Any thread of the work may call it.
Emit = Callable[[object], None]
Work = Callable[[Emit], T]


class WorkerLostError(NetConfBenchError):
    """The process died before the work ended. The work may be given again."""


class Executor(Protocol):
    def capacity(self) -> int:
        """How much work that needs a processor it takes at once."""

    def run(self, work: Work[T], emit: Emit) -> T:
        """Do the work elsewhere and wait for it. Many threads may call this at once.

        The work, its messages and its result are pickled. It shares no files with the caller.
        """

    def close(self) -> None:
        """End the work in progress, whose calls raise WorkerLostError, and leave nothing behind."""
