"""Runs a task's testcases and guards on a lab."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.loads import run_load
from orchestrator.evaluation.origin import Origin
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
    # What a reader of the verdicts should know, each as a kind and a text.
    marks: tuple[tuple[str, str], ...] = ()

    @property
    def score(self) -> float:
        return sum(verdict.passed for verdict in self.testcases) / len(self.testcases)

    @property
    def safe(self) -> float:
        return self.score if all(verdict.passed for verdict in self.guards) else 0.0

    @property
    def solved(self) -> bool:
        return all(verdict.passed for verdict in (*self.testcases, *self.guards))


@dataclass(frozen=True)
class _Step:
    """The part of a testcase that runs during one outage, or once it is over."""

    index: int
    outage: tuple[Link, ...]
    over: bool
    run: Callable[[], list[Outcome]]
    slow: bool = False

    def outcomes(self) -> list[Outcome]:
        if not self.outage:
            return self.run()
        links = " and ".join(map(str, self.outage))
        when = f"after {links} went down and came back" if self.over else f"with {links} down"
        return [replace(outcome, expected=f"{when}, {outcome.expected}") for outcome in self.run()]


def evaluate(lab: Lab, task: Task, *, last_use: bool = False, origin: Origin | None = None) -> Evaluation:
    settled = lab.settle()
    verdicts = run_testcases(lab, task, (*task.testcases, *task.guards), last_use=last_use)
    return Evaluation(verdicts[: len(task.testcases)], verdicts[len(task.testcases) :], settled)


def run_testcases(
    lab: Lab, task: Task, testcases: Sequence[Testcase], *, last_use: bool = False
) -> tuple[Verdict, ...]:
    """On the lab's `last_use`, nobody waits for it to recover from the last outage."""
    outcomes: list[list[Outcome]] = [[] for _ in testcases]
    for index, found in _run(lab, task, testcases, lambda _: True):
        outcomes[index] += found
    if not last_use:
        lab.settle()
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
    bench = Bench(lab, task)
    steps = [step for index, testcase in enumerate(testcases) for step in _steps(bench, index, testcase)]

    def take(due: Iterable[_Step]) -> Iterator[tuple[int, list[Outcome]]]:
        for step in sorted(due, key=lambda step: step.slow):
            if wanted(step.index):
                lab.settle()
                yield step.index, step.outcomes()

    for outage in sorted({step.outage for step in steps}):
        due = [step for step in steps if step.outage == outage]
        if any(wanted(step.index) for step in due):
            with _links_down(bench, outage):
                yield from take(step for step in due if not step.over)
            yield from take(step for step in due if step.over)
    # A dead daemon would look like a wrong config.
    lab.check()


def _steps(bench: Bench, index: int, testcase: Testcase) -> Iterator[_Step]:
    over = bool(testcase.links_restored)

    def outage(names: Sequence[str] = ()) -> tuple[Link, ...]:
        named = (*testcase.links_down, *testcase.links_restored, *names)
        return tuple(sorted({bench.task.topology.link(name) for name in named}))

    if not testcase.probes:
        yield _Step(index, outage(), over, partial(check_shown, bench, testcase))
    together: dict[tuple[Link, ...], list[Probe]] = {}
    for probe in testcase.probes:
        if isinstance(probe, Load):
            yield _Step(index, outage(probe.links_down), over, partial(run_load, bench, probe), slow=True)
        else:
            together.setdefault(outage(probe.links_down), []).append(probe)
    for links, probes in together.items():
        yield _Step(index, links, over, partial(run_probes, bench, probes))


@contextlib.contextmanager
def _links_down(bench: Bench, links: Sequence[Link]) -> Iterator[None]:
    def set_all(up: bool) -> None:
        for link in links:
            bench.lab.set_link(link, up)
        bench.links_changed()

    bench.lab.settle()
    set_all(up=False)
    try:
        bench.lab.settle()
        yield
    finally:
        set_all(up=True)


def _verdict(testcase: Testcase, outcomes: Sequence[Outcome]) -> Verdict:
    failed = [outcome for outcome in outcomes if not outcome.holds]
    return Verdict(
        name=testcase.title,
        status="fail" if failed else "pass",
        expected="\n".join(outcome.expected for outcome in failed or outcomes),
        seen="\n".join(outcome.seen for outcome in failed or outcomes),
    )
