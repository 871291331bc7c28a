"""The figure behind `--fail-under`."""

from orchestrator.results.model import Results
from orchestrator.results.statistics import EPSILON, METRICS, grouped, mean
from orchestrator.results.text import plain


def shortfall(results: Results, threshold: float, metric: str = "testcase") -> list[str]:
    """A message for each agent under the threshold, on all of its scored trials. No message is a pass."""
    what = "solved rate" if metric == "solved" else f"{metric} score"
    ran = grouped((trial for trial in results.trials if trial.status != "skipped"), lambda trial: trial.agent)
    messages = [] if ran else [f"no trial has a {what}"]
    for agent, trials in ran.items():
        figure = mean(trials, METRICS[metric])
        if figure is None:
            messages.append(f"{plain(agent)}: no trial has a {what}")
        elif figure < threshold - EPSILON:
            messages.append(f"{plain(agent)}: the {what} {figure:.4g} is under {threshold:g}")
    if results.pending:
        messages.append(f"the run is unfinished: {results.pending} of its trials have not ended")
    return messages
