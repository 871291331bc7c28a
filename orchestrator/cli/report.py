from pathlib import Path

import click

from orchestrator.errors import InputError, NetConfBenchError

_SUFFIXES = {".html": "html", ".csv": "csv", ".md": "markdown", ".xml": "junit"}


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_SUFFIXES.values())),
    help="Export in this form, to stdout unless --out is given.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Export to this file. Its ending (.html, .csv, .md, .xml) gives the form.",
)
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
    rank_by: str,
    why: str | None,
    fail_under: float | None,
    fail_on: str,
) -> None:
    """Show or export a run's results.

    RUN is a run folder, a sealed one, or a results.json. With no option, this prints the tables and writes
    a run folder's report.html afresh.
    """
    from orchestrator.results import exports, files, gate, report, stored, summary, table

    if out and not (form := form or _SUFFIXES.get(out.suffix.lower())):
        raise InputError(f"the ending of {out} names no form: add --format")
    opened = stored.open_run(run)
    if form:
        text = (
            report.render_report(opened, rank_by)
            if form == "html"
            else exports.export(opened.results, form, rank_by)
        )
        if out:
            files.write_output(out, text)
        else:
            click.echo(files.encode(text), nl=False)
    elif why:
        table.print_summary(summary.summarise_failures(opened.results, why))
    else:
        table.print_table(opened.results, rank_by)
        if run.is_dir():
            report.write_report(opened, run / "report.html", rank_by)
            click.echo(f"Report: {run / 'report.html'}", err=True)
    if fail_under is not None and (messages := gate.shortfall(opened.results, fail_under, fail_on)):
        raise NetConfBenchError("; ".join(messages))
