"""NetConfBench from Python: load a task, open a lab, call the ANI, score. See docs/api.md.

The names in `__all__` are the only public ones in the package.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from orchestrator.ani import operations
from orchestrator.ani.briefing import Briefing
from orchestrator.ani.limits import Limits
from orchestrator.episode.conditions import Conditions, open_budget
from orchestrator.episode.diagnosis import diagnose
from orchestrator.episode.job import Completed
from orchestrator.errors import InputError, LabError, NetConfBenchError
from orchestrator.hosting import attempts
from orchestrator.hosting.stepping import Stepped
from orchestrator.lab import requirements
from orchestrator.lab.settings import LabSettings
from orchestrator.ladder.catalog import Rung, Source, load, select
from orchestrator.task import catalog, model
from orchestrator.task.document import validate

__all__ = [
    "AsyncLab",
    "InputError",
    "Invariant",
    "Lab",
    "LabError",
    "NetConfBenchError",
    "Score",
    "Task",
    "Verdict",
    "list_tasks",
    "load_task",
    "load_tasks",
    "open_async_lab",
    "open_lab",
    "prompts",
    "tools",
]

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    """Made by `load_task`."""

    id: str
    seed: int
    category: str | None
    difficulty: str | None
    steps: int
    """The budget of calls that a pipeline gives it by default."""
    tokens: int | None
    """Its own budget of tokens, if it has one."""
    _entry: Source = field(repr=False, hash=False)

    @cached_property
    def intents(self) -> tuple[str, ...]:
        return self._entry.at(self.seed).intents


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    expected: str
    seen: str


@dataclass(frozen=True)
class Invariant(Verdict):
    step: int | None = None
    """The call that first broke it."""
    write: int | None = None
    event: str | None = None
    """The event after that write, if it held until then."""


@dataclass(frozen=True)
class Score:
    testcase: float
    """The share of testcases that pass."""
    solved: bool
    """Whether all testcases, guards and invariants pass."""
    testcases: tuple[Verdict, ...]
    guards: tuple[Verdict, ...]
    reward: float
    """The testcase score, or 0 if a guard or an invariant broke."""
    marks: tuple[tuple[str, str], ...] = ()
    """What befell the episode, each as a kind and a text."""
    command: float | None = None
    precision: float | None = None
    recall: float | None = None
    reasoning: float | None = None
    invariants: tuple[Invariant, ...] = ()


class Lab:
    """A task's live network. Made by `open_lab`; close it, or use it in `with`."""

    def __init__(self, task: Task, conditions: Conditions, out: Path | None, agent: str) -> None:
        self._conditions, self._out, self._agent = conditions, out, agent
        self._unpublished = False
        self._start(task)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, raised: BaseException | None, __: object) -> None:
        try:
            self._end(raised)
        finally:
            if self._out and self._unpublished:
                self._unpublished = False
                attempts.publish(self._out)

    @property
    def briefing(self) -> dict[str, Any]:
        """What `get-task` gives, at no cost."""
        return self._stepped.episode.ani.task()

    @property
    def done(self) -> bool:
        """Whether the agent has submitted or spent its budget."""
        return self.stop_reason is not None

    @property
    def stop_reason(self) -> str | None:
        return self._stepped.stop_reason

    @property
    def transcript(self) -> list[dict[str, Any]]:
        return [entry.model_dump(exclude_defaults=True) for entry in self._stepped.episode.record.transcript]

    def reset(self, task: Task | None = None) -> dict[str, Any]:
        """Start afresh, on this task or another. Returns what `get-task` would."""
        self._end(None)
        self._start(task or self.task)
        return self.briefing

    def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        """One ANI request. The agent's mistakes come back as `{"error": ...}`; the lab's are raised."""
        return self._stepped.call(method, params)

    def score(self, *, diagnostics: bool = False) -> Score:
        """Run all the checks. It costs the agent nothing, and leaves no trace that it can read."""
        return self._score(self._stepped.score(), diagnostics)

    def finish(self, *, diagnostics: bool = False) -> Score:
        """End the agent's turn, if it has not, and score what it left."""
        return self._score(self._stepped.finish(), diagnostics)

    def close(self) -> None:
        self.__exit__(None, None, None)

    def _start(self, task: Task) -> None:
        job = attempts.job_for(task._entry, task.seed, self._agent, self._conditions)
        self._stepped, self.task = Stepped(job, self._out), task

    def _end(self, raised: BaseException | None) -> None:
        try:
            self._stepped.close(raised)
        finally:
            self._unpublished |= self._stepped.saved

    def _score(self, completed: Completed, diagnostics: bool) -> Score:
        trial = completed.trial
        if diagnostics:
            trial = diagnose(trial, completed.artefacts, self._stepped.episode.job.task, self._conditions)
        assert trial.scores
        scores = trial.scores.model_dump(include={"testcase", "command", "precision", "recall", "reasoning"})
        testcases, guards = (
            tuple(Verdict(each.name, each.status == "pass", each.expected, each.seen) for each in verdicts)
            for verdicts in (trial.testcases, trial.guards)
        )
        return Score(
            **scores,
            solved=bool(trial.solved),
            testcases=testcases,
            guards=guards,
            invariants=tuple(
                Invariant(passed=each.status == "pass", **each.model_dump(exclude={"status"}))
                for each in trial.invariants
            ),
            reward=trial.scores.safe or 0.0,
            marks=tuple((mark.kind, mark.text) for mark in trial.marks),
        )


class AsyncLab:
    """A `Lab` on a thread of its own, which takes its calls in turn. Made by `open_async_lab`."""

    def __init__(self, lab: Lab, thread: ThreadPoolExecutor) -> None:
        self._lab, self._thread = lab, thread

    @property
    def task(self) -> Task:
        return self._lab.task

    @property
    def briefing(self) -> dict[str, Any]:
        return self._lab.briefing

    @property
    def done(self) -> bool:
        return self._lab.done

    @property
    def stop_reason(self) -> str | None:
        return self._lab.stop_reason

    @property
    def transcript(self) -> list[dict[str, Any]]:
        return self._lab.transcript

    async def reset(self, task: Task | None = None) -> dict[str, Any]:
        return await self._do(partial(self._lab.reset, task))

    async def call(self, method: str, /, **params: Any) -> dict[str, Any]:
        return await self._do(partial(self._lab.call, method, **params))

    async def score(self, *, diagnostics: bool = False) -> Score:
        return await self._do(partial(self._lab.score, diagnostics=diagnostics))

    async def finish(self, *, diagnostics: bool = False) -> Score:
        return await self._do(partial(self._lab.finish, diagnostics=diagnostics))

    async def _do(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(work))


def list_tasks() -> list[str]:
    """The ids of the written suite. `load_tasks("ladder/*")` gives the generated tasks."""
    return catalog.suite_ids()


def load_task(source: str | Path | Mapping[str, Any] | Task, *, seed: int = 0) -> Task:
    """A shipped id, a file, a task's data, or another seed of a task. Seed 0 is the task as written."""
    if isinstance(source, Task):
        return _task(source._entry, seed)
    if isinstance(source, Mapping):
        whole = validate(dict(source), model.Task, "the task")
        return _task(catalog.Entry(whole.task_name or "task", whole), seed)
    return _task(load(str(source)), seed)


def load_tasks(*references: str | Path, seed: int = 0) -> list[Task]:
    """All that these name, as under `tasks` in a pipeline: ids, globs, files, folders and sealed packs."""
    return [_task(entry, seed) for entry in select(map(str, references))]


def tools() -> list[dict[str, Any]]:
    """The ANI's operations, each with `name`, `description` and `input_schema`, as MCP lists them."""
    return operations.as_tools()


def prompts(task: Task, *, steps: int | None = None) -> dict[str, str]:
    """The `system` and `user` prompts that the built-in `react` agent gets."""
    from orchestrator.agents.builtin.prompts import opening

    budget = {"steps": task.steps if steps is None else steps, "tokens": task.tokens}
    limits = validate(budget, Limits, "prompts")
    return opening(Briefing.of(task._entry.at(task.seed)).told(limits))


def open_lab(
    task: Task,
    *,
    clock: Literal["fast", "real"] = "fast",
    steps: int | None = None,
    seconds: float | None = None,
    out: str | Path | None = None,
    agent: str = "outside",
) -> Lab:
    """Boot the task on the embedded lab, and wait for it to settle.

    Without `steps` there is no limit, unless a generated task or a file of yours has its own.
    With `out`, each episode is added to that run folder under the name `agent`.
    """
    settings = validate({"clock": clock}, LabSettings, "open_lab")
    requirements.require(settings)
    conditions = Conditions(lab=settings, limits=open_budget(steps, seconds))
    return Lab(task, conditions, Path(out).absolute() if out else None, agent)


@asynccontextmanager
async def open_async_lab(task: Task, **options: Any) -> AsyncIterator[AsyncLab]:
    """As `open_lab`. The lab is removed however the block ends, even if it is cancelled while booting."""
    thread = ThreadPoolExecutor(1, "lab")
    opened = thread.submit(open_lab, task, **options)

    def close(raised: BaseException | None) -> None:
        if not opened.cancelled() and not opened.exception():
            opened.result().__exit__(None, raised, None)

    raised = None
    try:
        yield AsyncLab(await asyncio.wrap_future(opened), thread)
    except BaseException as error:
        raised = error
        raise
    finally:
        closed = thread.submit(close, raised)
        thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closed))


def _task(entry: Source, seed: int) -> Task:
    """One of the ladder's is not generated until it is used."""
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    about = entry if isinstance(entry, Rung) else entry.at(seed)
    steps = Limits().with_own(about.limits).steps
    return Task(entry.id, seed, about.category, about.difficulty, steps, about.limits.tokens, entry)
