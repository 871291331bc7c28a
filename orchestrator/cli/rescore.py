import sys
from pathlib import Path
from typing import Any

import click

from orchestrator.cli._running import FOLDER, interruptible, jobs_option, show


@click.command()
@click.argument("run", type=FOLDER)
@click.option("--out", type=FOLDER, metavar="DIR", help="A new folder. [default: one under runs/]")
@click.option(
    "--replay", is_flag=True, help="Apply the recorded commands to fresh labs, and rerun the testcases."
)
@click.option(
    "--current-tasks", is_flag=True, help="Use the tasks as they are now, with harvested solutions."
)
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    type=click.Choice(["testcase", "command", "reasoning", "efficiency"]),
    help="In place of the run's. May be repeated.",
)
@click.option("--embedding-model", metavar="NAME", help="In place of the run's.")
@jobs_option
def command(run: Path, out: Path | None, **options: Any) -> None:
    """Score a stored run again, into a new folder.

    No agent or model is asked. Without --replay no lab boots, and only the diagnostic scores change.
    """
    with interruptible():
        from orchestrator.curation import rescoring
        from orchestrator.pipeline.recorder import new_folder
        from orchestrator.results.stored import open_run

        stored = open_run(run)
        out = out or new_folder(f"{stored.results.manifest.name}-rescored")
        results = rescoring.rescore(stored, out, rescoring.Options(**options))
    sys.exit(0 if show(results, out) else 1)
