"""Shows a run's progress on stderr: a bar at a terminal, and a line per trial elsewhere."""

import sys
import threading
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from orchestrator.episode.events import say
from orchestrator.results.model import Trial


class Progress:
    def __init__(self, total: int, done: int, *, bar: bool = True) -> None:
        self._total, self._done = total, done
        self._solved = self._errors = 0
        self._lock = threading.Lock()
        self._bar = Bar(
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.description}"),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=Console(file=sys.stderr),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=2,
            disable=not (bar and sys.stderr.isatty()),
        )
        self._row = self._bar.add_task("trials", total=total, completed=done)

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def ended(self, trial: Trial) -> None:
        with self._lock:
            self._done += 1
            self._solved += bool(trial.solved)
            self._errors += trial.status == "error"
            summary = f"trials, {self._solved} solved" + f", {self._errors} in error" * bool(self._errors)
            self._bar.update(self._row, completed=self._done, description=summary)
            if self._bar.disable:
                result = f"testcase {trial.scores.testcase:.2f}" if trial.scores else trial.status
                say(f"[{self._done}/{self._total}] {trial.task}, {trial.agent}: {result}")
