"""Why one agent fails, as tables of text that lead to its trials."""

from urllib.parse import urlencode

from orchestrator.errors import InputError
from orchestrator.results.failures import Cause, causes
from orchestrator.results.model import Results
from orchestrator.results.summary import Summary, Table
from orchestrator.results.text import (
    count,
)


def summarise_failures(results: Results, agent: str) -> Summary:
    trials = [trial for trial in results.trials if trial.agent == agent]
    if not trials:
        known = ", ".join(sorted({repr(trial.agent) for trial in results.trials})) or "none"
        raise InputError(f"the run has no agent named {agent!r}; its agents are: {known}")
    tables = [
        Table(title, ["What", "In", "Trials"], [row for cause in found for row in _cause_rows(cause)], 3)
        for title, found in causes(trials).items()
    ]
    scored = [trial for trial in trials if trial.scores]
    unsolved = sum(not trial.solved for trial in scored)
    return Summary(
        tables, [f"{agent} left {unsolved:,} of {count(len(scored), 'scored trial')} unsolved."], []
    )


def _cause_rows(cause: Cause) -> list[list[str]]:
    keys = (
        {key: getattr(trial, key) for key in ("task", "agent", "seed", "repeat")} for trial in cause.trials
    )
    first, *rest = (f"report.html#trial?{urlencode(key, safe='/')}" for key in keys)
    return [[cause.text, str(len(cause.trials)), first], *(["", "", address] for address in rest)]
