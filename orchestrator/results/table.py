"""Results in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from orchestrator.results.model import Results
from orchestrator.results.summary import Summary, Table, summarise
from orchestrator.results.text import plain

_STYLES = {"1.00": "green", "0.00": "red", "error": "yellow", "skipped": "dim"}
_UNLIMITED = 10_000


def print_table(results: Results) -> None:
    print_summary(summarise(results))


def print_summary(summary: Summary) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        # In a log or a pipe, a row stays one line.
        console.width = _UNLIMITED
    # The leaderboard comes last, where the eye lands when the output ends.
    for table in reversed(summary.tables):
        console.print(Text(table.title, "bold"))
        console.print(_drawn(table))
        console.print()
    for note in summary.context:
        console.print(Text(plain(note), "dim"))
    for warning in summary.warnings:
        console.print(Text(f"warning: {plain(warning)}", "yellow"))


def _drawn(table: Table) -> RichTable:
    # Every cell is a Text, since rich would read a plain string as markup.
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(table.header):
        drawn.add_column(
            Text(plain(name)), justify="left" if index < table.labels else "right", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(Text(plain(cell), _STYLES.get(cell, "")) for cell in row))
    return drawn
