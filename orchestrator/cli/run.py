import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

import click

from orchestrator.cli._running import FOLDER, interruptible, jobs_option, show


@click.command()
@click.argument("reference", metavar="PIPELINE")
@click.option("--out", type=FOLDER, metavar="DIR", help="The run folder. [default: a new one under runs/]")
@click.option("--task", "tasks", multiple=True, metavar="GLOB", help="Only these tasks. May be repeated.")
@click.option("--agent", "agents", multiple=True, metavar="NAME", help="Only this agent. May be repeated.")
@click.option("--dry-run", is_flag=True, help="Only list the trials, and estimate their tokens and cost.")
@click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    metavar="AMOUNT",
    help="Start no trial that would take the run's total past this.",
)
@click.option(
    "--replace", is_flag=True, help="Drop the folder's trials whose task, agent or settings differ."
)
@jobs_option
@click.option("--lab", type=click.Choice(["embedded", "gns3"]), help="In place of the pipeline's backend.")
@click.option("--build", is_flag=True, help="First build those of our images that it lacks. It downloads.")
@click.option("--keep", is_flag=True, help="On GNS3, leave the project of each trial that fails.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 1),
    metavar="SCORE",
    help="Exit with 1 if an agent is below this or has errors.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["safe", "testcase", "solved"]),
    default="safe",
    show_default=True,
    help="What --fail-under looks at.",
)
def command(
    reference: str,
    out: Path | None,
    tasks: tuple[str, ...],
    agents: tuple[str, ...],
    dry_run: bool,
    max_cost: float | None,
    replace: bool,
    jobs: int | None,
    lab: str | None,
    build: bool,
    keep: bool,
    fail_under: float | None,
    fail_on: Literal["safe", "testcase", "solved"],
) -> None:
    """Run a pipeline, or resume its run in DIR.

    PIPELINE is a file, or a shipped one, such as smoke. Exits with 1 if a trial ended in error or none was
    scored, with 2 for bad input, and with 3 if it stopped at its cap on cost.
    """
    with interruptible():
        from orchestrator.agents.preflight import build_image
        from orchestrator.curation import harvesting
        from orchestrator.episode import events
        from orchestrator.lab.launch import build_images, hosting_labs
        from orchestrator.pipeline import runner
        from orchestrator.pipeline.estimate import forecast
        from orchestrator.pipeline.model import load_pipeline
        from orchestrator.pipeline.plan import Selection, make_plan
        from orchestrator.pipeline.recorder import new_folder
        from orchestrator.pipeline.resuming import take_stock
        from orchestrator.pipeline.workers import open_pool
        from orchestrator.results.folder import RunFolder
        from orchestrator.results.gate import shortfall
        from orchestrator.results.stored import open_run
        from orchestrator.results.text import printable

        source = load_pipeline(reference, backend=lab, keep=keep, max_cost=max_cost)
        settings, executor = source.pipeline.lab, source.pipeline.executor
        if build and not dry_run:
            build_images(settings)
            for spec in source.pipeline.agents:
                build_image(spec)
        with events.sent_to(events.show_warning):
            plan = make_plan(source, Selection(tasks, agents))
        for note in plan.notes:
            events.say(note)
        if dry_run:
            stored = open_run(out) if out and out.exists() else None
            for line in forecast(take_stock(plan, stored, replace=replace)):
                click.echo(printable(line))
            return
        specs = [contestant.spec for contestant in plan.contestants]
        # On a cluster, each trial starts what it needs on its own machine.
        hosting = hosting_labs(settings) if executor.kind == "local" else nullcontext()
        with hosting, open_pool(executor, settings, specs, jobs) as pool:
            out = out or new_folder(source.name)
            advice = f"To resume, give the command again with --out {shlex.quote(str(out))}"
            with interruptible(advice), RunFolder(out) as folder:
                events.say(f"Run folder: {out}")
                runner.execute(plan, folder, pool, replace=replace)
                if source.pipeline.harvest:
                    harvesting.harvest_run(folder, pool, settings)
                results = folder.stored.results
    sound = show(results, out)
    if results.manifest.stopped and results.pending:
        events.say(f"Stopped with {results.pending} trials to go: {results.manifest.stopped}. {advice}")
        sys.exit(3)
    failures = shortfall(results, fail_under, fail_on) if fail_under is not None else []
    for failure in failures:
        events.say(f"error: {failure}")
    sys.exit(0 if sound and not failures else 1)
