"""The terminal's tables as Markdown."""

import re

from orchestrator.results.leaderboard import Leaderboard
from orchestrator.results.model import Results
from orchestrator.results.summary import Table, summarise
from orchestrator.results.text import plain


def _text(text: str) -> str:
    escaped = re.sub(
        r"[\\`*_\[\]|~$]|(?<!pass)@|:(?=//)|(?<=www)\.|^[#+-](?=.)", r"\\\g<0>", plain(text, 20_000)
    )
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _table(table: Table) -> str:
    rule = ["---" if index < table.labels else "---:" for index in range(len(table.header))]
    header, *rows = ([_text(cell) for cell in row] for row in (table.header, *table.rows))
    return f"## {table.title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def render(results: Results, board: Leaderboard) -> str:
    summary = summarise(results, board)
    notes = [f"- {_text(note)}" for note in summary.context]
    notes += [f"- **Warning:** {_text(warning)}" for warning in summary.warnings]
    title = f"# NetConfBench: {_text(results.manifest.name or 'results')}"
    return "\n\n".join([title, "\n".join(notes), *map(_table, summary.tables)]) + "\n"
