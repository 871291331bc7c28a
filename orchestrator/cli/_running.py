"""What the commands that boot labs share."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from orchestrator.results.model import Results

Command = TypeVar("Command", bound=Callable[..., Any])

FOLDER = click.Path(path_type=Path)

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 256), metavar="N", help="Trials at once. [default: 2 per core]"
)


def hosting_options(command: Command) -> Command:
    limit = click.IntRange(1)
    for option in (
        click.option(
            "--approve",
            type=click.Choice(["none", "high-impact", "all"]),
            default="none",
            help="Writes that wait for your yes at the terminal.",
        ),
        click.option("--seconds", type=limit, metavar="N", help="The agent's time budget."),
        click.option("--steps", type=limit, metavar="N", help="The agent's budget of calls."),
        click.option("--clock", type=click.Choice(["fast", "real"]), default="fast", help="The lab's clock."),
        click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The task's variant."),
        click.option(
            "--agent", default="outside", show_default=True, help="The agent's name in the results."
        ),
    ):
        command = option(command)
    return command


@contextmanager
def interruptible(advice: str = "", status: int = 130) -> Iterator[None]:
    """SIGTERM and a closed terminal unwind as Ctrl-C does."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hangup stays ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        click.echo(f"\nStopped. {advice}".rstrip(), err=True)
        sys.exit(status)


def show(results: "Results", out: Path) -> bool:
    """Print the table, and say whether the run was free of errors and scored something."""
    from orchestrator.pipeline.recorder import REPORT
    from orchestrator.results.table import print_table

    print_table(results)
    click.echo(f"Report: {out / REPORT}", err=True)
    statuses = [trial.status for trial in results.trials]
    if errors := statuses.count("error"):
        click.echo(f"error: {errors} of {len(statuses)} trials ended in error, and have no score", err=True)
    elif "scored" not in statuses:
        click.echo("error: no trial was scored", err=True)
    return "scored" in statuses and not errors
