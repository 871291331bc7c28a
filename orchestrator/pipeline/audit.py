"""Shows, on real labs, that a task rewards its solutions and nothing less."""

import contextlib
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from orchestrator.errors import InputError, LabError
from orchestrator.evaluation.applying import apply
from orchestrator.evaluation.commands import configs_after
from orchestrator.evaluation.outcome import Verdict
from orchestrator.evaluation.testcases import Evaluation, evaluate, first_failure, passing
from orchestrator.ios.execline import starts_configuring
from orchestrator.lab import requirements
from orchestrator.lab.launch import open_lab
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.pipeline import audit_cheats, audit_static
from orchestrator.pipeline.audit_cheats import Cheat
from orchestrator.task.model import HARVESTED, Solution, Task

# Lines that only move between modes, or are comments.
_NO_COMMAND = re.compile(r"\s*(!.*|end|exit(-address-family)?)?\s*", re.IGNORECASE)

Configs = Mapping[str, Sequence[str]]
Experiment = Callable[[], list[str]]


@dataclass(frozen=True)
class Result:
    check: str
    # How many things were tried, such as lines dropped.
    tried: int
    problems: tuple[str, ...]


def audit(task: Task, pool: Executor, checks: Sequence[str]) -> list[Result]:
    """Experiments run in `pool`. The later checks mean nothing, and are left out, if a solution fails."""
    found = audit_static.problems(task)
    if lacking := requirements.lacking(task, LabSettings()):
        return [Result("file", 1, (*found, lacking))]
    run = _Audit(task)
    results = [Result("file", 1, tuple(found))] if "file" in checks else []
    later = {"lines": run.lines, "cheats": run.cheats, "fakes": run.fakes, "repeats": run.repeats}
    later = {check: plan for check, plan in later.items() if check in checks}
    first = {"solutions": run.solutions()} if later or "solutions" in checks else {}
    results += _results(pool, first | ({"nothing": [run.nothing]} if "nothing" in checks else {}))
    if not any(result.problems for result in results if result.check == "solutions"):
        results += _results(pool, {check: list(plan()) for check, plan in later.items()})
    return results


def _results(pool: Executor, plans: Mapping[str, list[Experiment]]) -> list[Result]:
    running = {check: [pool.submit(_guarded, each) for each in plan] for check, plan in plans.items()}
    return [
        Result(check, len(futures), tuple(problem for future in futures for problem in future.result()))
        for check, futures in running.items()
    ]


def _guarded(experiment: Experiment) -> list[str]:
    try:
        return experiment()
    except (LabError, InputError) as error:
        return [f"could not be run: {error}"]


def _failure(verdict: Verdict) -> str:
    return f"{verdict.name!r}\nexpected: {verdict.expected}\nseen: {verdict.seen}"


class _Audit:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._solved: dict[str, Evaluation] = {}
        # Neighbouring lines tend to serve one testcase, so the one that failed last is tried first.
        self._likeliest = [*task.testcases, *task.guards]
        self._lock = threading.Lock()

    def solutions(self) -> list[Experiment]:
        if not self._task.ground_truth_configs:
            return [lambda: ["the task has no solution, so nothing shows that it can be solved"]]
        return [partial(self._solution, solution) for solution in self._task.ground_truth_configs]

    def nothing(self) -> list[str]:
        with self._lab({}) as lab:
            evaluation = evaluate(lab, self._task, last_use=True)
        found = [
            f"doing nothing passes {each.name!r}: {each.seen}" for each in evaluation.testcases if each.passed
        ]
        return found + [
            f"before any change, fails guard {_failure(each)}"
            for each in evaluation.guards
            if not each.passed
        ]

    def lines(self) -> Iterator[Experiment]:
        """A harvested solution is a record of what an agent typed, and need not be minimal."""
        for solution in (each for each in self._task.ground_truth_configs if each.provenance != HARVESTED):
            declared = {line.strip() for line in solution.redundant}
            for device, lines in solution.configs.items():
                for index, line in enumerate(lines):
                    if not (
                        line.strip() in declared or _NO_COMMAND.fullmatch(line) or starts_configuring(line)
                    ):
                        yield partial(self._without_line, solution, device, index)

    def cheats(self) -> Iterator[Experiment]:
        return (partial(self._cheat, cheat) for cheat in audit_cheats.stock_cheats(self._task))

    def fakes(self) -> Iterator[Experiment]:
        passed = next(iter(self._solved.values())).testcases
        yield from (partial(self._fake, fake) for fake in audit_cheats.fakes(self._task, passed))
        yield self._shut_links

    def repeats(self) -> Iterator[Experiment]:
        yield partial(self._repeat, self._task.ground_truth_configs[0])

    @contextlib.contextmanager
    def _lab(self, configs: Configs) -> Iterator[Lab]:
        with open_lab(self._task, LabSettings()) as lab:
            apply(lab, configs)
            yield lab

    def _solution(self, solution: Solution) -> list[str]:
        with self._lab({}) as lab:
            found = [f"has a line refused on {line}" for line in apply(lab, solution.configs)]
            evaluation = self._solved[solution.solution_id] = evaluate(lab, self._task, last_use=True)
        found += [
            f"fails {_failure(each)}" for each in evaluation.testcases + evaluation.guards if not each.passed
        ]
        found += ["leaves a network that never settles"] * (not evaluation.settled)
        return [f"solution {solution.solution_id} {problem}" for problem in found]

    def _without_line(self, solution: Solution, device: str, index: int) -> list[str]:
        lines = solution.configs[device]
        configs = {**solution.configs, device: lines[:index] + lines[index + 1 :]}
        with self._lab(configs) as lab:
            order = list(self._likeliest)
            failure = first_failure(lab, self._task, order)
        if failure:
            with self._lock:
                self._likeliest = sorted(self._likeliest, key=lambda testcase: testcase.title != failure.name)
            return []
        same = configs_after(self._task, configs) == configs_after(self._task, solution.configs)
        cure = "it changes no config: remove it" if same else "test what it does, remove it"
        line = f"{device}'s line {index + 1}, `{lines[index].strip()}`"
        return [f"solution {solution.solution_id} passes without {line}; {cure}, or declare it `redundant`"]

    def _cheat(self, cheat: Cheat) -> list[str]:
        with self._lab(cheat.configs) as lab:
            failure = first_failure(lab, self._task, self._task.testcases + self._task.guards)
        return [] if failure else [f"{cheat.name} solves the task"]

    def _fake(self, fake: Cheat) -> list[str]:
        with self._lab(fake.configs) as lab:
            return self._faked(lab, fake)

    def _shut_links(self) -> list[str]:
        found = []
        with self._lab({}) as lab:
            for fake, undo in audit_cheats.shut_links(self._task):
                apply(lab, fake.configs)
                found += self._faked(lab, fake)
                apply(lab, undo)
        return found

    def _faked(self, lab: Lab, fake: Cheat) -> list[str]:
        return [
            f"{fake.name} passes {each.title!r}" for each in passing(lab, self._task, self._task.testcases)
        ]

    def _repeat(self, solution: Solution) -> list[str]:
        """On another lab, and then again on that one: a testcase must leave the lab as it found it."""
        with self._lab(solution.configs) as lab:
            for when in ("on a second lab", "when run again on the same lab"):
                if failure := first_failure(lab, self._task, self._task.testcases + self._task.guards):
                    return [f"{when}, solution {solution.solution_id} fails {_failure(failure)}"]
        return []
