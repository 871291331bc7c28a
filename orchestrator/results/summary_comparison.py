"""A comparison as a table of text."""

from collections.abc import Callable

from orchestrator.results import notices
from orchestrator.results.compare import Comparison, Difference
from orchestrator.results.statistics import EFFORTS
from orchestrator.results.summary import Summary, Table
from orchestrator.results.text import (
    ABSENT,
    metric_name,
    number,
    priced,
    score,
)


def summarise_comparison(comparison: Comparison) -> Summary:
    metric, found = comparison.metric, comparison.differences
    effort = metric in EFFORTS
    form = {"cost": ",.4f", "tokens": ",.0f"}.get(metric, ",.2f")
    size = (lambda value: number(value, form)) if effort else score

    def span(low: float | None, high: float | None) -> str:
        return ABSENT if low is None else f"{low:+{form}} to {high:+{form}}"

    def verdict(pair: Difference) -> str:
        ahead = "A" if (pair.difference > 0) != effort else "B"
        return f"yes, {ahead} {'uses less' if effort else 'is better'}" if pair.distinguishable else "no"

    columns: dict[str, Callable[[Difference], str]] = {
        "A": lambda d: d.first,
        "B": lambda d: d.second,
        "Distinguishable": verdict,
        "A - B": lambda d: f"{d.difference:+{form}}",
        "95% interval": lambda d: span(d.low, d.high),
        "p": lambda d: "<0.001" if d.p < 0.001 else f"{d.p:.3f}",
        "Mean A": lambda d: size(d.first_mean),
        "Mean B": lambda d: size(d.second_mean),
        "More-same-less" if effort else "Won-tied-lost": lambda d: (
            f"{d.wins}-{d.tasks - d.wins - d.losses}-{d.losses}"
        ),
    }
    context = [
        "Paired on the trials that both have scored, and clustered by task. "
        "p is adjusted for the number of pairs (Holm); under 0.05, the two are distinguishable. "
        "That takes at least six tasks on which they differ.",
        notices.limits(comparison.limits),
    ]
    if any(pair.allowed for pair in found):
        columns["Errors allow"] = lambda d: span(*d.allowed) if d.allowed else ABSENT
        context.append("A pair with errors is distinguishable only if it stays so however they turn out.")
    rows = [[cell(pair) for cell in columns.values()] for pair in found]
    what = priced("cost", comparison.currency) if metric == "cost" else metric_name(metric)
    return Summary(
        [Table(f"Differences in the {what}", list(columns), rows, 2)], context, comparison.warnings
    )
