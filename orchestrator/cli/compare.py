import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestrator.errors import InputError

if TYPE_CHECKING:
    from orchestrator.results.compare import Contender


@click.command()
@click.argument("runs", metavar="RUN[:AGENT]...", nargs=-1, required=True)
@click.option("--agent", "agents", multiple=True, help="Compare only these agents. Repeatable.")
@click.option(
    "--metric",
    type=click.Choice(
        ["safe", "testcase", "solved", "command", "reasoning", "calls", "tokens", "cost", "seconds"]
    ),
    default="safe",
    show_default=True,
    help="The figure to compare.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(runs: tuple[str, ...], agents: tuple[str, ...], metric: str, as_json: bool) -> None:
    """Say whether agents or runs really differ.

    One run compares its agents with each other. Several runs compare the agents that share a name, or all
    of them if none do. RUN:AGENT picks one agent of a run.
    """
    from orchestrator.results.compare import compare, pairs
    from orchestrator.results.summary_comparison import summarise_comparison
    from orchestrator.results.table import print_summary
    from orchestrator.results.text import metric_name

    sides = [_side(argument, labelled=len(runs) > 1) for argument in runs]
    everyone = [contender for side in sides for contender in side]
    for name in agents:
        _named(everyone, name)
    wanted = pairs([[c for c in side if not agents or c.agent in agents] for side in sides])
    if not wanted:
        raise InputError("there is nothing to compare: give two runs, or a run with two scored agents")
    comparison = compare(wanted, metric)
    if not comparison.differences:
        raise InputError(f"no task, seed and repeat has a {metric_name(metric)} on both sides")
    if as_json:
        click.echo(json.dumps({"format": 1, **asdict(comparison)}, indent=1))
    else:
        print_summary(summarise_comparison(comparison))


def _side(argument: str, *, labelled: bool) -> list["Contender"]:
    from orchestrator.results.compare import contenders
    from orchestrator.results.stored import open_run

    # A path and a model's name can both hold colons, so the run is the longest start that exists.
    run = argument
    while not Path(run).exists() and ":" in run:
        run = run.rpartition(":")[0]
    if not run or not Path(run).exists():
        run = argument
    found = contenders(open_run(Path(run)).results, run if labelled else "")
    return found if run == argument else _named(found, argument[len(run) + 1 :])


def _named(contenders: list["Contender"], name: str) -> list["Contender"]:
    found = [contender for contender in contenders if contender.agent == name]
    if not found:
        known = ", ".join(sorted({repr(contender.agent) for contender in contenders})) or "none"
        raise InputError(f"no agent named {name!r} has a scored trial; those that have are: {known}")
    return found
