"""What every report must say beside its figures."""

from orchestrator.results.compare import edited_tasks
from orchestrator.results.leaderboard import Leaderboard
from orchestrator.results.model import Manifest, Results
from orchestrator.results.text import count

_BASELINES = {
    "ansible": "{} is scripted per task, with a playbook written for it: a ceiling, not a rival.",
    "reference": "{} replays a known solution: it checks the tasks and the lab.",
}


def context(results: Results, board: Leaderboard) -> list[str]:
    """What the figures are figures of."""
    notes = [_suite(results.manifest), _lab(results.manifest)]
    if board.shared_trials:
        notes.append(
            f"Ranked on the {count(board.shared_trials, 'trial')} ({count(board.shared_tasks, 'task')}) "
            "that every ranked agent has scored. Intervals are 95%, clustered by task."
        )
    notes += [
        _BASELINES[standing.kind].format(f"The baseline '{standing.agent}'")
        for standing in board.standings
        if standing.kind in _BASELINES and standing.scored
    ]
    return notes


def warnings(results: Results, board: Leaderboard) -> list[str]:
    """What a reader could be misled without."""
    found = list(results.manifest.notes)
    if results.pending:
        found.append(f"The run is unfinished, with {count(results.pending, 'trial')} still to end.")
    if errors := sum(standing.errors for standing in board.standings):
        found.append(
            f"{count(errors, 'trial')} ended in an error of the lab or an endpoint. Errors are left out of "
            "the scores, never counted as 0. Run again into the same folder to retry them."
        )
    if not any(standing.scored for standing in board.standings):
        found.append("No trial was scored.")
    elif not board.shared_trials:
        found.append(
            "No trial was scored by every agent, so none is ranked: each is shown on its own trials."
        )
    if edited := edited_tasks(results.trials):
        found.append(
            f"These tasks were edited between one agent's trials and another's: {', '.join(edited)}."
        )
    if unsettled := sum(trial.settled is False for trial in results.trials):
        found.append(f"In {count(unsettled, 'trial')} the network never settled, and was scored as it stood.")
    return found


def _suite(manifest: Manifest) -> str:
    suite = manifest.suite
    name = f"NetConfBench {suite.version}" if suite.version else "the user's own tasks"
    content = f" (hash {suite.hash[:12]})" if suite.hash else ""
    return (
        f"Suite: {name}{content}. It is not the IETF draft's own suite, whose forty tasks are not published."
    )


def _lab(manifest: Manifest) -> str:
    lab = manifest.lab
    parts = [
        lab.backend or "not recorded",
        lab.router,
        lab.clock and f"{lab.clock} clock",
        lab.provision and f"provisioned by {lab.provision}",
    ]
    return f"Lab: {', '.join(part for part in parts if part)}."
