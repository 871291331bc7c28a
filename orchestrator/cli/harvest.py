import sys
from pathlib import Path

import click

from orchestrator.cli._running import FOLDER, interruptible, jobs_option


@click.command()
@click.argument("run", type=FOLDER)
@click.option("--dry-run", is_flag=True, help="Only show the candidates. No lab boots.")
@click.option(
    "--copies",
    type=FOLDER,
    metavar="DIR",
    help="Where copies of installed, inline and sealed tasks go. [default: harvested/ in the run folder]",
)
@jobs_option
def command(run: Path, dry_run: bool, copies: Path | None, jobs: int | None) -> None:
    """Add a run's new solutions to their tasks.

    A candidate solved its task with commands unlike every known solution's. It is added only if it passes
    again on a fresh lab, and without the lines that it passes without.
    """
    with interruptible():
        from orchestrator.curation import harvesting
        from orchestrator.episode import events
        from orchestrator.lab import requirements
        from orchestrator.lab.settings import LabSettings
        from orchestrator.pipeline.model import ExecutorSettings
        from orchestrator.pipeline.workers import open_pool
        from orchestrator.results.stored import open_run
        from orchestrator.results.text import printable

        with events.sent_to(events.show_warning):
            stored = open_run(run)
            finds = harvesting.find(stored)
            for each in finds:
                click.echo(printable(str(each)))
            events.say(f"Candidates: {len(finds)}")
            if dry_run or not finds:
                return
            requirements.require(lab := LabSettings())
            copies = copies or (stored.path if stored.path.is_dir() else Path()) / harvesting.COPIES
            with open_pool(ExecutorSettings(), lab, jobs=jobs) as pool:
                sys.exit(1 if harvesting.harvest(finds, pool, lab, copies) else 0)
