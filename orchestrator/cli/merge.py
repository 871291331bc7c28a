import sys
from pathlib import Path

import click

from orchestrator.cli._running import FOLDER, interruptible, show


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=FOLDER)
@click.option("--out", required=True, type=FOLDER, metavar="DIR", help="A new folder.")
def command(runs: tuple[Path, ...], out: Path) -> None:
    """Join runs into a new folder.

    Runs that do not compare are refused. Where two have scored the same trial, both count, as repeats.
    """
    with interruptible():
        from orchestrator.curation.merging import merge
        from orchestrator.results.stored import open_run

        results = merge([open_run(run) for run in runs], out)
    sys.exit(0 if show(results, out) else 1)
