"""Results in the terminal."""

from collections.abc import Iterator
from dataclasses import replace

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from orchestrator.results.leaderboard import leaderboard
from orchestrator.results.model import Results
from orchestrator.results.summary import Summary, Table, summarise
from orchestrator.results.text import plain

_STYLES = {"1.00": "green", "0.00": "red", "error": "yellow", "skipped": "dim"}
_UNLIMITED = 10_000
_GAP = 3


def print_table(results: Results, metric: str = "safe") -> None:
    print_summary(summarise(results, leaderboard(results, metric)))


def print_summary(summary: Summary) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        # In a log or a pipe, a row stays one line.
        console.width = _UNLIMITED
    # The leaderboard comes last, where the eye lands when the output ends.
    for table in reversed(summary.tables):
        console.print(Text(table.title, "bold"))
        for part in _fitted(table, console.width):
            console.print(_drawn(part))
            console.print()
    for note in summary.context:
        console.print(Text(plain(note, _UNLIMITED), "dim"))
    for warning in summary.warnings:
        console.print(Text(f"warning: {plain(warning, _UNLIMITED)}", "yellow"))


def _fitted(table: Table, width: int) -> Iterator[Table]:
    """A table that is too wide, as several that repeat its labels. Squeezed figures cannot be read."""
    sizes = [
        max(len(plain(cell)) for cell in column) + _GAP
        for column in zip(table.header, *table.rows, strict=True)
    ]
    labels = list(range(table.labels))
    parts = [list(labels)]
    for index in range(table.labels, len(sizes)):
        if parts[-1] != labels and sum(sizes[n] for n in (*parts[-1], index)) - _GAP > width:
            parts.append(list(labels))
        parts[-1].append(index)
    for part in parts:
        header, *rows = ([row[n] for n in part] for row in (table.header, *table.rows))
        yield replace(table, header=header, rows=rows)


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
