"""Shows a run's progress on stderr: a bar at a terminal, and a line per trial elsewhere."""

import sys
import threading
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from orchestrator.episode.events import say
from orchestrator.results.model import Trial, TrialKey
from orchestrator.results.text import money


class Progress:
    def __init__(
        self,
        due: Mapping[TrialKey, int],
        done: int = 0,
        *,
        bar: bool = True,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """`due` has each trial's effort. The longest go first, so a count would overstate the time left."""
        self._due, self._total, self._done = due, len(due) + done, done
        self._effort_left, self._effort_done = sum(due.values()), 0
        self._now, self._started = now, now()
        self._solved = self._errors = 0
        self._lock = threading.Lock()
        self._bar = Bar(
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.description}"),
            TimeElapsedColumn(),
            console=Console(file=sys.stderr),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=2,
            disable=not (bar and sys.stderr.isatty()),
        )
        self._row = self._bar.add_task("trials", total=self._total, completed=done)

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def ended(self, trial: Trial, spent: float = 0, currency: str | None = None) -> None:
        """`spent` is the run's total so far."""
        with self._lock:
            self._done += 1
            self._solved += bool(trial.solved)
            self._errors += trial.status == "error"
            self._effort_left -= self._due[trial.key]
            self._effort_done += self._due[trial.key]
            outlook = self._time_left() + f", {money(spent, currency)} spent" * bool(spent)
            summary = f"trials, {self._solved} solved" + f", {self._errors} in error" * bool(self._errors)
            self._bar.update(self._row, completed=self._done, description=summary + outlook)
            if self._bar.disable:
                result = f"testcase {trial.scores.testcase:.2f}" if trial.scores else trial.status
                say(f"[{self._done}/{self._total}] {trial.task}, {trial.agent}: {result}{outlook}")

    def _time_left(self) -> str:
        if not (self._effort_left and self._effort_done):
            return ""
        seconds = (self._now() - self._started) * self._effort_left / self._effort_done
        return f", about {timedelta(seconds=round(seconds))} left"
