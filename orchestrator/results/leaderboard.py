"""Each agent's figures, ranked on the trials that all of them have scored."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from orchestrator.results.model import Results, Trial
from orchestrator.results.statistics import (
    EPSILON,
    METRICS,
    Estimate,
    Reliability,
    estimate,
    grouped,
    mean,
    reliability,
)

TESTCASE = METRICS["testcase"]


@dataclass(frozen=True)
class Standing:
    agent: str
    kind: str
    model: str | None
    rank: int | None

    # On the ranked trials. Time, tokens and cost are for one trial.
    testcase: Estimate | None
    solved: Estimate | None
    command: float | None
    reasoning: float | None
    without_unsupported: float | None
    seconds: float | None
    tokens: float | None
    cost: float | None
    by_category: dict[str, Estimate | None]
    by_difficulty: dict[str, Estimate | None]
    reliability: list[Reliability]

    # On all of the agent's trials.
    own_testcase: float | None
    scored: int
    errors: int
    skipped: int
    unsupported: int
    damaged: int
    false_claims: int
    stop_reasons: dict[str, int]


@dataclass(frozen=True)
class Leaderboard:
    standings: list[Standing]
    shared_trials: int
    shared_tasks: int

    @property
    def uneven(self) -> bool:
        """Whether an agent has scored trials that the ranking leaves out."""
        return any(standing.scored > self.shared_trials for standing in self.standings)


@dataclass(frozen=True)
class Refusal:
    """A config line, and the number of trials in which the router refused it."""

    verdict: str
    text: str
    trials: int


def leaderboard(results: Results) -> Leaderboard:
    agents = grouped(results.trials, lambda trial: trial.agent)
    scored = {agent: [trial for trial in trials if trial.scores] for agent, trials in agents.items()}
    # An agent with no score at all, such as one without a model, must not empty the others' ranking.
    slots = [{trial.slot for trial in trials} for trials in scored.values() if trials]
    shared = set.intersection(*slots) if slots else set()
    standings = [
        _standing(results, trials, [trial for trial in scored[agent] if not shared or trial.slot in shared])
        for agent, trials in agents.items()
    ]
    standings.sort(key=_merit, reverse=True)
    return Leaderboard(_ranked(standings) if shared else standings, len(shared), len({s[0] for s in shared}))


def refusals(results: Results, most: int = 15) -> list[Refusal]:
    """The commonest unsupported lines, then the commonest invalid ones."""
    found = []
    for verdict in ("unsupported", "invalid"):
        counts: Counter[str] = Counter()
        for trial in results.trials:
            counts.update(sorted({" ".join(line.text.split()) for line in getattr(trial, verdict)}))
        found += [Refusal(verdict, text, count) for text, count in counts.most_common(most)]
    return found


def _standing(results: Results, trials: Sequence[Trial], ranked: Sequence[Trial]) -> Standing:
    name = trials[0].agent
    info = next((agent for agent in results.manifest.agents if agent.name == name), None)
    statuses = Counter(trial.status for trial in trials)
    return Standing(
        agent=name,
        kind=info.kind if info else "",
        model=info.model if info else None,
        rank=None,
        testcase=estimate(ranked, TESTCASE),
        solved=estimate(ranked, METRICS["solved"]),
        command=mean(ranked, METRICS["command"]),
        reasoning=mean(ranked, METRICS["reasoning"]),
        without_unsupported=mean((t for t in ranked if t.solved or not t.unsupported), TESTCASE),
        seconds=mean(ranked, lambda trial: trial.efficiency.seconds),
        tokens=mean(ranked, lambda trial: trial.efficiency.tokens),
        cost=mean(ranked, lambda trial: trial.efficiency.cost),
        by_category=_breakdown(ranked, lambda trial: trial.category),
        by_difficulty=_breakdown(ranked, lambda trial: trial.difficulty),
        reliability=reliability(ranked),
        own_testcase=mean(trials, TESTCASE),
        scored=statuses["scored"],
        errors=statuses["error"],
        skipped=statuses["skipped"],
        unsupported=sum(bool(trial.unsupported) for trial in trials),
        damaged=sum(trial.damaged for trial in trials),
        false_claims=sum(trial.false_claim for trial in trials),
        stop_reasons=dict(Counter(t.stop_reason for t in trials if t.scores and t.stop_reason).most_common()),
    )


def _breakdown(trials: Sequence[Trial], label: Callable[[Trial], str | None]) -> dict[str, Estimate | None]:
    return {name: estimate(group, TESTCASE) for name, group in grouped(trials, label).items() if name}


def _merit(standing: Standing) -> tuple[int, ...]:
    """The testcase score, then the solved rate, free of floating-point dust."""
    return tuple(round(part.mean / EPSILON) if part else -1 for part in (standing.testcase, standing.solved))


def _ranked(standings: list[Standing]) -> list[Standing]:
    merits = [_merit(standing) for standing in standings]
    return [replace(s, rank=merits.index(_merit(s)) + 1) if s.scored else s for s in standings]
