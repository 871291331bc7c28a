"""Paired differences between agents, in one run or across runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from orchestrator.results.model import Manifest, Results, Trial
from orchestrator.results.statistics import (
    ALPHA,
    EPSILON,
    METRICS,
    by_task,
    grouped,
    holm,
    least_p,
    paired_p,
    t_interval,
)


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


@dataclass(frozen=True)
class Comparison:
    metric: str
    differences: list[Difference]
    warnings: list[str]


def contenders(results: Results, run_name: str = "") -> list[Contender]:
    """The agents that have a scored trial."""
    agents = grouped((trial for trial in results.trials if trial.scores), lambda trial: trial.agent)
    prefix = f"{run_name}:" if run_name else ""
    return [Contender(prefix + agent, agent, results.manifest, trials) for agent, trials in agents.items()]


def pairs(sides: Sequence[Sequence[Contender]]) -> list[Pair]:
    """In one run, every two agents. Across runs, agents of one name, or all if no name is shared."""
    if len(sides) == 1:
        return list(combinations(sides[0], 2))
    across = [(a, b) for left, right in combinations(sides, 2) for a in left for b in right]
    if all(len(side) == 1 for side in sides):
        return across
    return [(a, b) for a, b in across if a.agent == b.agent] or across


def compare(wanted: Iterable[Pair], metric: str = "testcase") -> Comparison:
    differences, warnings = [], []
    for first, second in wanted:
        warnings += _mismatches(first, second)
        if difference := _difference(first, second, metric):
            differences.append(difference)
        else:
            warnings.append(
                f"{first.label} and {second.label} share no task, seed and repeat with a {metric} score."
            )
    judged = list(map(_judged, differences, holm([difference.p for difference in differences])))
    return Comparison(metric, judged, list(dict.fromkeys(warnings)))


def edited_tasks(trials: Iterable[Trial]) -> list[str]:
    """The tasks that were not the same task for all of these trials."""
    groups = grouped((trial for trial in trials if trial.task_hash), lambda trial: (trial.task, trial.seed))
    return sorted({task for (task, _), group in groups.items() if len({t.task_hash for t in group}) > 1})


def _judged(difference: Difference, adjusted_p: float) -> Difference:
    p = max(adjusted_p, least_p(difference.wins + difference.losses))
    return replace(difference, p=p, distinguishable=p < ALPHA)


def _difference(first: Contender, second: Contender, metric: str) -> Difference | None:
    ours, theirs = (
        {trial.slot: value for trial in side.trials if (value := METRICS[metric](trial)) is not None}
        for side in (first, second)
    )
    shared = [slot for slot in ours if slot in theirs]
    if not shared:
        return None
    left, right = (by_task((slot[0], side[slot]) for slot in shared) for side in (ours, theirs))
    gaps = [a - b for a, b in zip(left, right, strict=True)]
    interval = t_interval(gaps)
    return Difference(
        first=first.label,
        second=second.label,
        trials=len(shared),
        tasks=len(gaps),
        first_mean=fmean(left),
        second_mean=fmean(right),
        difference=interval.mean,
        low=None if interval.low is None else max(-1.0, interval.low),
        high=None if interval.high is None else min(1.0, interval.high),
        wins=sum(gap > EPSILON for gap in gaps),
        losses=sum(gap < -EPSILON for gap in gaps),
        p=paired_p(gaps),
    )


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
    if {trial.slot for trial in first.trials} != {trial.slot for trial in second.trials}:
        found.append("Some trials were scored on one side only, and are left out of that pair.")
    return found
