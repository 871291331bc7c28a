"""Paired differences between agents, in one run or across runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from orchestrator.errors import InputError
from orchestrator.results.leaderboard import limits_met
from orchestrator.results.model import Manifest, Results, Trial
from orchestrator.results.statistics import (
    ALPHA,
    EFFORTS,
    EPSILON,
    METRICS,
    assuming,
    by_task,
    floored_interval,
    grouped,
    holm,
    least_p,
    least_p_of_mean,
    paired_p,
    score_interval,
)
from orchestrator.results.text import count, metric_name

# What an error hides of these lies between 0 and 1.
_VERDICTS = ("safe", "testcase", "solved")


@dataclass(frozen=True)
class Contender:
    """One agent in one run."""

    label: str
    agent: str
    manifest: Manifest
    trials: Sequence[Trial]


Pair = tuple[Contender, Contender]


@dataclass(frozen=True)
class Difference:
    """The first's score less the second's, on the trials that both have scored."""

    first: str
    second: str
    trials: int
    tasks: int
    first_mean: float
    second_mean: float
    difference: float
    low: float | None
    high: float | None
    wins: int
    losses: int
    p: float
    distinguishable: bool = False
    allowed: tuple[float, float] | None = None
    """The least and the most that the difference could be, once the errors on either side are scored."""


@dataclass(frozen=True)
class Comparison:
    metric: str
    differences: list[Difference]
    warnings: list[str]
    limits: dict[str, dict[str, int]]
    """For each side, how many of its trials ended at which limit."""
    currency: str | None


def contenders(results: Results, run_name: str = "") -> list[Contender]:
    """The agents that have a scored trial."""
    agents = grouped(results.trials, lambda trial: trial.agent)
    prefix = f"{run_name}:" if run_name else ""
    return [
        Contender(prefix + agent, agent, results.manifest, trials)
        for agent, trials in agents.items()
        if any(trial.scores for trial in trials)
    ]


def pairs(sides: Sequence[Sequence[Contender]]) -> list[Pair]:
    """In one run, every two agents. Across runs, agents of one name, or all if no name is shared."""
    if len(sides) == 1:
        return list(combinations(sides[0], 2))
    across = [(a, b) for left, right in combinations(sides, 2) for a in left for b in right]
    if all(len(side) == 1 for side in sides):
        return across
    return [(a, b) for a, b in across if a.agent == b.agent] or across


def compare(wanted: Sequence[Pair], metric: str = "safe") -> Comparison:
    sides = [side for pair in wanted for side in pair]
    currencies = {side.manifest.currency for side in sides}
    if metric == "cost" and len(named := sorted(filter(None, currencies))) > 1:
        raise InputError(f"costs in {' and '.join(named)} do not compare")
    measured, warnings = [], []
    for first, second in wanted:
        if lacking := [side.label for side in (first, second) if not _values(side.trials, metric)]:
            warnings += [f"{label} has no {metric_name(metric)}." for label in lacking]
            continue
        warnings += _mismatches(first, second)
        if found := _difference(first, second, metric):
            measured.append(found)
        else:
            warnings.append(
                f"{first.label} and {second.label} share no task, seed and repeat "
                f"with a {metric_name(metric)}."
            )
    judged = []
    for (difference, floor), adjusted in zip(measured, holm([d.p for d, _ in measured]), strict=True):
        p = max(adjusted, floor)
        judged.append(replace(difference, p=p, distinguishable=p < ALPHA))
    limits = {side.label: limits_met(side.trials) for side in sides}
    currency = currencies.pop() if len(currencies) == 1 else None
    return Comparison(metric, judged, list(dict.fromkeys(warnings)), limits, currency)


def edited_tasks(trials: Iterable[Trial]) -> list[str]:
    """The tasks that were not the same task for all of these trials."""
    groups = grouped((trial for trial in trials if trial.task_hash), lambda trial: (trial.task, trial.seed))
    return sorted({task for (task, _), group in groups.items() if len({t.task_hash for t in group}) > 1})


def _task_means(first: Sequence[Trial], second: Sequence[Trial], metric: str) -> tuple[list[float], ...]:
    """Each side's mean for each task, on the trials for which both have a figure, and then the gaps."""
    ours, theirs = _values(first, metric), _values(second, metric)
    left, right = (by_task((s[0], side[s]) for s in ours if s in theirs) for side in (ours, theirs))
    return left, right, [a - b for a, b in zip(left, right, strict=True)]


def _values(trials: Sequence[Trial], metric: str) -> dict[tuple[str, int, int], float]:
    return {trial.slot: value for trial in trials if (value := METRICS[metric](trial)) is not None}


def _difference(first: Contender, second: Contender, metric: str) -> tuple[Difference, float] | None:
    """With the t-test's own p, and the floor under it."""
    left, right, gaps = _task_means(first.trials, second.trials, metric)
    if not gaps:
        return None
    if metric in EFFORTS:
        reach = max(fmean(left), fmean(right), *map(abs, gaps))
        interval = floored_interval(gaps, -reach, reach)
    else:
        reach, interval = 1.0, score_interval(gaps, -1.0)
    # A lead must hold however the errors turn out, or an agent could win by erring where it would lose.
    extremes = [
        _task_means(assuming(first.trials, score), assuming(second.trials, 1 - score), metric)[2]
        for score in (0, 1)
        if metric in _VERDICTS
    ]
    cases = [gaps, *extremes]
    floors = [max(least_p(sum(abs(g) > EPSILON for g in c)), least_p_of_mean(c, reach)) for c in cases]
    either_way = len({fmean(case) > 0 for case in cases}) > 1
    difference = Difference(
        first=first.label,
        second=second.label,
        trials=len(_values(first.trials, metric).keys() & _values(second.trials, metric).keys()),
        tasks=len(gaps),
        first_mean=fmean(left),
        second_mean=fmean(right),
        difference=interval.mean,
        low=interval.low,
        high=interval.high,
        wins=sum(gap > EPSILON for gap in gaps),
        losses=sum(gap < -EPSILON for gap in gaps),
        p=1.0 if either_way else max(map(paired_p, cases)),
        allowed=(fmean(extremes[0]), fmean(extremes[1])) if extremes and extremes[0] != extremes[1] else None,
    )
    return difference, max(floors)


def _conditions(manifest: Manifest) -> dict[str, str]:
    def listed(values: Iterable[object]) -> str:
        return ", ".join(str(value) for value in values if value)

    return {
        "suites": listed(manifest.suite.model_dump().values()),
        "labs": listed(manifest.lab.model_dump().values()),
        "metrics": listed(sorted(manifest.metrics)),
        "embedding models": manifest.embedding_model or "",
        "limits": listed(f"{name} {value}" for name, value in sorted(manifest.limits.items())),
        "versions of NetConfBench": manifest.version,
    }


def _runs_programs(side: Contender) -> bool | None:
    return next((info.runs_programs for info in side.manifest.agents if info.name == side.agent), None)


def _mismatches(first: Contender, second: Contender) -> list[str]:
    ours, theirs = _conditions(first.manifest), _conditions(second.manifest)
    found = [
        f"The {what} differ: {ours[what] or 'none'} against {theirs[what] or 'none'}."
        for what in ours
        if ours[what] != theirs[what]
    ]
    hashes = {first.manifest.embedding_hash, second.manifest.embedding_hash} - {None}
    if len(hashes) > 1 and ours["embedding models"] == theirs["embedding models"]:
        found.append("The embedding models have one name, but their files differ.")
    if edited := edited_tasks([*first.trials, *second.trials]):
        found.append(f"These tasks were edited between the trials compared: {', '.join(edited)}.")
    if {t.slot for t in first.trials if t.scores} != {t.slot for t in second.trials if t.scores}:
        found.append("Some trials were scored on one side only, and are left out of that pair.")
    for side in (first, second):
        if errors := sum(trial.status == "error" for trial in side.trials):
            found.append(f"{side.label} has {count(errors, 'error')} left.")
    if {_runs_programs(first), _runs_programs(second)} == {True, False}:
        able = first if _runs_programs(first) else second
        found.append(
            f"{able.label} could run programs of its own, and is compared with an agent that could not."
        )
    return found
