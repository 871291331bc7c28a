"""NetConfBench from Python: load a task, open a lab, call the ANI, score. See docs/api.md.

The names in `__all__` are the only public ones in the package.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from orchestrator.ani.briefing import Briefing
from orchestrator.ani.limits import Limits
from orchestrator.ani.session import Ani
from orchestrator.episode.conditions import open_budget
from orchestrator.episode.environment import open_environment
from orchestrator.errors import InputError, LabError, NetConfBenchError
from orchestrator.evaluation.testcases import evaluate
from orchestrator.lab import requirements
from orchestrator.lab.settings import LabSettings
from orchestrator.rpc.messages import RpcError
from orchestrator.task import catalog, model
from orchestrator.task.document import validate
from orchestrator.task.variants import variant

__all__ = [
    "InputError",
    "Lab",
    "LabError",
    "NetConfBenchError",
    "Score",
    "Task",
    "Verdict",
    "list_tasks",
    "load_task",
    "open_lab",
]


@dataclass(frozen=True)
class Task:
    """Made by `load_task`."""

    id: str
    seed: int
    intents: tuple[str, ...]
    _whole: model.Task = field(repr=False, hash=False)


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    expected: str
    seen: str


@dataclass(frozen=True)
class Score:
    testcase: float
    """The share of testcases that pass."""
    solved: bool
    """Whether all testcases and all guards pass."""
    testcases: tuple[Verdict, ...]
    guards: tuple[Verdict, ...]


class Lab:
    """A task's live network. Made by `open_lab`; close it, or use it in `with`."""

    def __init__(self, task: Task, settings: LabSettings, limits: Limits) -> None:
        self._task, self._settings, self._limits = task, settings, limits
        self._stack = ExitStack()
        self.reset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def done(self) -> bool:
        """Whether the agent has submitted or spent its budget."""
        return self._ani.is_over()

    def reset(self, task: Task | None = None) -> dict[str, Any]:
        """Start afresh, on this task or another. Returns what `get-task` would."""
        self.close()
        self._task = task or self._task
        whole = self._task._whole
        if lacking := requirements.lacking(whole, self._settings):
            raise InputError(f"{self._task.id} cannot run here: {lacking}")
        self._lab = self._stack.enter_context(open_environment(whole, self._settings)).lab
        self._ani = Ani(self._lab, Briefing.of(whole), self._limits)
        return self._ani.task()

    def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        """One ANI request. The agent's mistakes come back as `{"error": ...}`; the lab's are raised."""
        try:
            return self._ani.call(method, params)
        except RpcError as error:
            if self._ani.stop_reason == "interrupted":
                # Raises the fault that interrupted it.
                self._ani.close("interrupted")
            return {"error": {"code": error.code, "message": error.message}}

    def score(self) -> Score:
        """Run the testcases and guards. It costs the agent nothing, and leaves the network as it was."""
        with self._ani.clock.paused():
            evaluation = evaluate(self._lab, self._task._whole)
        self._lab.check()
        testcases, guards = (
            tuple(Verdict(each.name, each.status == "pass", each.expected, each.seen) for each in verdicts)
            for verdicts in (evaluation.testcases, evaluation.guards)
        )
        return Score(evaluation.score, evaluation.solved, testcases, guards)

    def close(self) -> None:
        self._stack.close()


def list_tasks() -> list[str]:
    """The ids of the shipped tasks."""
    return list(catalog.shipped_paths())


def load_task(source: str | Path | Mapping[str, Any], *, seed: int = 0) -> Task:
    """A shipped id, a file, or a task's data. Seed 0 is the task as written."""
    if isinstance(source, Mapping):
        whole = validate(dict(source), model.Task, "the task")
        entry = catalog.Entry(whole.task_name or "task", whole)
    else:
        entry = catalog.load(str(source))
    varied = variant(entry.task, seed)
    return Task(entry.id, seed, varied.intents, varied)


def open_lab(
    task: Task,
    *,
    clock: Literal["fast", "real"] = "fast",
    steps: int | None = None,
    seconds: float | None = None,
) -> Lab:
    """Boot the task on the embedded lab, and wait for it to settle. Without a budget there is no limit."""
    settings = validate({"clock": clock}, LabSettings, "open_lab")
    requirements.require(settings)
    return Lab(task, settings, open_budget(steps, seconds))
