"""Results for spreadsheets, papers and CI."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from orchestrator.results.leaderboard import Leaderboard, leaderboard
from orchestrator.results.model import Efficiency, Results, Scores, Trial
from orchestrator.results.notices import context
from orchestrator.results.statistics import grouped
from orchestrator.results.summary import Table, summarise
from orchestrator.results.text import plain, printable


def export(results: Results, form: str, metric: str = "safe") -> str:
    return _FORMS[form](results, leaderboard(results, metric))


def _csv_row(results: Results, trial: Trial) -> dict[str, object]:
    """Programs read these columns by name and by place: add new ones at the end."""
    scores, efficiency = trial.scores or Scores(), trial.efficiency

    def fields(record: Trial | Scores | Efficiency, names: str) -> dict[str, object]:
        return {name: getattr(record, name) for name in names.split()}

    return {
        **fields(trial, "task agent seed repeat category difficulty status stop_reason solved"),
        **fields(scores, "testcase command precision recall reasoning"),
        **fields(efficiency, "seconds rounds calls prompt_tokens completion_tokens cost"),
        **fields(efficiency, "summariser_prompt_tokens summariser_completion_tokens"),
        **fields(trial, "claimed_success settled model_version reason"),
        "failed_testcases": "; ".join(case.name for case in trial.testcases if case.status == "fail"),
        "failed_guards": "; ".join(guard.name for guard in trial.guards if guard.status == "fail"),
        "unsupported": "; ".join(line.text for line in trial.unsupported),
        "invalid": "; ".join(line.text for line in trial.invalid),
        "suite": results.manifest.suite.version,
        "lab": results.manifest.lab.backend,
        "safe": scores.safe,
        "marks": "; ".join(mark.kind for mark in trial.marks),
        **fields(efficiency, "cached_tokens cache_write_tokens thinking_tokens"),
        "currency": None if efficiency.cost is None else results.manifest.currency,
        "runs_programs": next(
            (info.runs_programs for info in results.manifest.agents if info.name == trial.agent), None
        ),
    }


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    # A spreadsheet runs a cell that starts so; in many locales a semicolon starts a cell too.
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@])""", r"\1'", plain(value, 32_000))


def _csv(results: Results, _: Leaderboard) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_csv_row(results, Trial(task="", agent="", status="skipped")))
    writer.writerows(map(_csv_cell, _csv_row(results, trial).values()) for trial in results.trials)
    return output.getvalue()


def _markdown_text(text: str) -> str:
    escaped = re.sub(
        r"[\\`*_\[\]|~$]|(?<!pass)@|:(?=//)|(?<=www)\.|^[#+-](?=.)", r"\\\g<0>", plain(text, 20_000)
    )
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _markdown_table(table: Table) -> str:
    rule = ["---" if index < table.labels else "---:" for index in range(len(table.header))]
    header, *rows = ([_markdown_text(cell) for cell in row] for row in (table.header, *table.rows))
    return f"## {table.title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _markdown(results: Results, board: Leaderboard) -> str:
    summary = summarise(results, board)
    notes = [f"- {_markdown_text(note)}" for note in summary.context]
    notes += [f"- **Warning:** {_markdown_text(warning)}" for warning in summary.warnings]
    title = f"# NetConfBench: {_markdown_text(results.manifest.name or 'results')}"
    return "\n\n".join([title, "\n".join(notes), *map(_markdown_table, summary.tables)]) + "\n"


def _junit_totals(trials: Sequence[Trial]) -> dict[str, str]:
    return {
        "tests": str(len(trials)),
        "failures": str(sum(trial.status == "scored" and not trial.solved for trial in trials)),
        "errors": str(sum(trial.status == "error" for trial in trials)),
        "skipped": str(sum(trial.status == "skipped" for trial in trials)),
        "time": f"{sum(trial.efficiency.seconds for trial in trials):.3f}",
    }


def _junit_case(trial: Trial) -> ElementTree.Element:
    case = ElementTree.Element(
        "testcase",
        classname=plain(trial.agent),
        name=f"{plain(trial.task)} [seed {trial.seed}, repeat {trial.repeat}]",
        time=f"{trial.efficiency.seconds:.3f}",
    )
    if trial.status != "scored":
        ElementTree.SubElement(case, trial.status, message=plain(trial.reason or trial.status))
    elif not trial.solved:
        failed = [
            (f"{kind} failed: {verdict.name}", verdict)
            for kind, verdicts in (("testcase", trial.testcases), ("guard", trial.guards))
            for verdict in verdicts
            if verdict.status == "fail"
        ]
        failure = ElementTree.SubElement(case, "failure", message=plain("; ".join(t for t, _ in failed)))
        details = (f"{title}\n  expected: {v.expected}\n  seen: {v.seen}\n" for title, v in failed)
        failure.text = printable("".join(details))
    return case


def _junit(results: Results, board: Leaderboard) -> str:
    root = ElementTree.Element("testsuites", _junit_totals(results.trials), name="NetConfBench")
    notes = plain(" ".join(context(results, board)), 20_000)
    for agent, trials in grouped(results.trials, lambda trial: trial.agent).items():
        suite = ElementTree.SubElement(root, "testsuite", _junit_totals(trials), name=plain(agent))
        properties = ElementTree.SubElement(suite, "properties")
        ElementTree.SubElement(properties, "property", name="context", value=notes)
        suite.extend([_junit_case(trial) for trial in trials])
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


_FORMS: dict[str, Callable[[Results, Leaderboard], str]] = {
    "csv": _csv,
    "markdown": _markdown,
    "junit": _junit,
}
