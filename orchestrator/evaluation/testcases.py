"""Runs a task's testcases and guards on a lab."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.loads import run_load
from orchestrator.evaluation.outcome import Outcome, Verdict
from orchestrator.evaluation.probes import run_probes
from orchestrator.evaluation.shown import check_shown
from orchestrator.lab.protocol import Lab
from orchestrator.task.model import Link, Task, Testcase
from orchestrator.task.probe import Load, Probe


@dataclass(frozen=True)
class Evaluation:
    testcases: tuple[Verdict, ...]
    guards: tuple[Verdict, ...]
    # Whether the network had converged when the checks began.
    settled: bool

    @property
    def score(self) -> float:
        return sum(verdict.passed for verdict in self.testcases) / len(self.testcases)

    @property
    def solved(self) -> bool:
        return all(verdict.passed for verdict in (*self.testcases, *self.guards))


@dataclass(frozen=True)
class _Step:
    """The part of a testcase that runs with one set of links down."""

    index: int
    down: tuple[Link, ...]
    run: Callable[[], list[Outcome]]
    slow: bool = False


def evaluate(lab: Lab, task: Task) -> Evaluation:
    settled = lab.settle()
    verdicts = run_testcases(lab, task, (*task.testcases, *task.guards))
    return Evaluation(verdicts[: len(task.testcases)], verdicts[len(task.testcases) :], settled)


def run_testcases(lab: Lab, task: Task, testcases: Sequence[Testcase]) -> tuple[Verdict, ...]:
    outcomes: list[list[Outcome]] = [[] for _ in testcases]
    for index, found in _run(lab, task, testcases, lambda _: True):
        outcomes[index] += found
    return tuple(map(_verdict, testcases, outcomes))


def passing(lab: Lab, task: Task, testcases: Sequence[Testcase]) -> list[Testcase]:
    """The testcases that pass. Quicker than `run_testcases`, since each is left at its first failure."""
    failed: set[int] = set()
    for index, found in _run(lab, task, testcases, lambda index: index not in failed):
        if not all(outcome.holds for outcome in found):
            failed.add(index)
    return [testcase for index, testcase in enumerate(testcases) if index not in failed]


def first_failure(lab: Lab, task: Task, testcases: Sequence[Testcase]) -> Verdict | None:
    failures: list[Verdict] = []
    for index, found in _run(lab, task, testcases, lambda _: not failures):
        if not all(outcome.holds for outcome in found):
            failures.append(_verdict(testcases[index], found))
    return failures[0] if failures else None


def _run(
    lab: Lab, task: Task, testcases: Sequence[Testcase], wanted: Callable[[int], bool]
) -> Iterator[tuple[int, list[Outcome]]]:
    """Steps with all links up go first, since a network may not come back from a failure as it was."""
    lab.settle()
    bench = Bench(lab, task)
    steps = [step for index, testcase in enumerate(testcases) for step in _steps(bench, index, testcase)]
    for down in sorted({step.down for step in steps}):
        due = sorted((step for step in steps if step.down == down), key=lambda step: step.slow)
        if not any(wanted(step.index) for step in due):
            continue
        with _links_down(bench, down):
            for step in (step for step in due if wanted(step.index)):
                yield step.index, [_noting(down, outcome) for outcome in step.run()]
    # A dead daemon would look like a wrong config.
    lab.check()


def _steps(bench: Bench, index: int, testcase: Testcase) -> Iterator[_Step]:
    def down(names: Sequence[str] = ()) -> tuple[Link, ...]:
        return tuple(sorted({bench.task.topology.link(name) for name in (*testcase.links_down, *names)}))

    if not testcase.probes:
        yield _Step(index, down(), partial(check_shown, bench, testcase))
    together: dict[tuple[Link, ...], list[Probe]] = {}
    for probe in testcase.probes:
        if isinstance(probe, Load):
            yield _Step(index, down(probe.links_down), partial(run_load, bench, probe), slow=True)
        else:
            together.setdefault(down(probe.links_down), []).append(probe)
    for links, probes in together.items():
        yield _Step(index, links, partial(run_probes, bench, probes))


@contextlib.contextmanager
def _links_down(bench: Bench, links: Sequence[Link]) -> Iterator[None]:
    def set_all(up: bool) -> None:
        for link in links:
            bench.lab.set_link(link, up)
        bench.lab.settle()
        bench.links_changed()

    set_all(up=False)
    try:
        yield
    finally:
        set_all(up=True)


def _noting(down: Sequence[Link], outcome: Outcome) -> Outcome:
    if not down:
        return outcome
    return replace(outcome, expected=f"with {' and '.join(map(str, down))} down, {outcome.expected}")


def _verdict(testcase: Testcase, outcomes: Sequence[Outcome]) -> Verdict:
    failed = [outcome for outcome in outcomes if not outcome.holds]
    return Verdict(
        name=testcase.title,
        status="fail" if failed else "pass",
        expected="\n".join(outcome.expected for outcome in failed or outcomes),
        seen="\n".join(outcome.seen for outcome in failed or outcomes),
    )
