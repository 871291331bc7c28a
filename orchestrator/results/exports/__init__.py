"""Results for spreadsheets, papers, CI and training."""

from orchestrator.results.exports import junit, latex, markdown, spreadsheet
from orchestrator.results.leaderboard import leaderboard
from orchestrator.results.model import Results


def export(results: Results, form: str, metric: str = "safe") -> str:
    """One of the forms that are a single text, and need only results.json."""
    if form == "csv":
        return spreadsheet.render(results)
    render = {"markdown": markdown.render, "junit": junit.render, "latex": latex.render}[form]
    return render(results, leaderboard(results, metric))
