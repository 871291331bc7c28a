from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestrator.errors import InputError, NetConfBenchError

if TYPE_CHECKING:
    from orchestrator.results.stored import StoredRun

_SUFFIXES = {
    ".html": "html",
    ".csv": "csv",
    ".md": "markdown",
    ".xml": "junit",
    ".tex": "latex",
    ".svg": "svg",
    ".jsonl": "chat",
}


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice([*_SUFFIXES.values(), "atif"]),
    help="Export in this form, to stdout unless --out is given.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help=f"Export to this file, whose ending ({', '.join(_SUFFIXES)}) gives the form. "
    "A folder for atif, or for a file of each svg chart.",
)
@click.option("--solved-only", is_flag=True, help="For chat and atif: leave out unsolved trials.")
@click.option(
    "--rank-by",
    type=click.Choice(["safe", "testcase"]),
    default="safe",
    show_default=True,
    help="The testcase score is the draft's. The safe score is the same, but 0 if a guard broke.",
)
@click.option("--why", metavar="AGENT", help="Print what this agent's unsolved trials have in common.")
@click.option(
    "--fail-under", type=click.FloatRange(0, 1), help="Exit with 1 if an agent is under this or has errors."
)
@click.option(
    "--fail-on",
    type=click.Choice(["safe", "testcase", "solved"]),
    default="safe",
    show_default=True,
    help="The figure that --fail-under looks at.",
)
def command(
    run: Path,
    form: str | None,
    out: Path | None,
    solved_only: bool,
    rank_by: str,
    why: str | None,
    fail_under: float | None,
    fail_on: str,
) -> None:
    """Show or export a run's results.

    RUN is a run folder, a sealed one, or a results.json. With no option, this prints the tables and writes
    a run folder's report.html afresh.
    """
    from orchestrator.results import gate, report, stored, table
    from orchestrator.results.summary_failures import summarise_failures

    if out and not (form := form or _SUFFIXES.get(out.suffix.lower())):
        raise InputError(f"the ending of {out} names no form: add --format")
    if solved_only and form not in ("chat", "atif"):
        raise InputError("--solved-only is for --format chat or atif")
    if why and form:
        raise InputError("--why prints to the terminal, and goes with no export")
    opened = stored.open_run(run)
    if form:
        _deliver(_export(opened, form, out, rank_by, solved_only), out)
    elif why:
        table.print_summary(summarise_failures(opened.results, why))
    else:
        table.print_table(opened.results, rank_by)
        if run.is_dir():
            report.write_report(opened, run / "report.html", rank_by)
            click.echo(f"Report: {run / 'report.html'}", err=True)
    if fail_under is not None and (messages := gate.shortfall(opened.results, fail_under, fail_on)):
        raise NetConfBenchError("; ".join(messages))


def _export(
    run: "StoredRun", form: str, out: Path | None, metric: str, solved_only: bool
) -> str | dict[str, str]:
    """One text, or the files of a folder."""
    from orchestrator.results import exports, report

    if form == "svg":
        from orchestrator.results.exports import charts

        in_one = not out or out.suffix.lower() == ".svg"
        return charts.sheet(run.results, metric) if in_one else charts.files(run.results, metric)
    if form in ("chat", "atif"):
        from orchestrator.ani.operations import OPERATIONS
        from orchestrator.results.exports import trajectories

        # Files left from another export would pass for this one's.
        if form == "atif" and out and out.is_dir() and any(out.iterdir()):
            raise InputError(f"{out} is not empty: choose a new folder")
        tools = {
            each.method: {
                "type": "function",
                "function": {"name": each.tool, "description": each.description, "parameters": each.schema},
            }
            for each in OPERATIONS
        }
        found = trajectories.collect(run, tools, solved_only=solved_only)
        return trajectories.chat(found) if form == "chat" else trajectories.atif(found)
    return report.render_report(run, metric) if form == "html" else exports.export(run.results, form, metric)


def _deliver(export: str | dict[str, str], out: Path | None) -> None:
    from orchestrator.results import files

    if isinstance(export, dict):
        if not out or (out.exists() and not out.is_dir()):
            raise InputError("this form is several files: give a folder as --out")
        for name, text in export.items():
            files.write_output(out / name, text)
    elif not out:
        click.echo(files.encode(export), nl=False)
    elif out.is_dir():
        raise InputError(f"{out} is a folder, and this form is one file")
    else:
        files.write_output(out, export)
