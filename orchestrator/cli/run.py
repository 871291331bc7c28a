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
    jobs: int | None,
    lab: str | None,
    build: bool,
    keep: bool,
    fail_under: float | None,
    fail_on: Literal["safe", "testcase", "solved"],
) -> None:
    """Run a pipeline, or resume its run in DIR.

    PIPELINE is a file, or a shipped one, such as smoke. Exits with 1 if a trial ended in error or none was
    scored, and with 2 for bad input.
    """
    with interruptible():
        from orchestrator.agents.preflight import build_image
        from orchestrator.curation import harvesting
        from orchestrator.episode import events
        from orchestrator.lab.launch import build_images, hosting_labs
        from orchestrator.pipeline import runner
        from orchestrator.pipeline.model import load_pipeline
        from orchestrator.pipeline.plan import Selection, make_plan
        from orchestrator.pipeline.recorder import new_folder
        from orchestrator.pipeline.workers import open_pool
        from orchestrator.results.folder import RunFolder
        from orchestrator.results.gate import shortfall

        source = load_pipeline(reference, backend=lab, keep=keep)
        settings, executor = source.pipeline.lab, source.pipeline.executor
        if build:
            build_images(settings)
            for spec in source.pipeline.agents:
                build_image(spec)
        with events.sent_to(events.show_warning):
            plan = make_plan(source, Selection(tasks, agents))
        for note in plan.notes:
            events.say(note)
        specs = [contestant.spec for contestant in plan.contestants]
        # On a cluster, each trial starts what it needs on its own machine.
        hosting = hosting_labs(settings) if executor.kind == "local" else nullcontext()
        with hosting, open_pool(executor, settings, specs, jobs) as pool:
            out = out or new_folder(source.name)
            advice = f"To resume, give the command again with --out {shlex.quote(str(out))}"
            with interruptible(advice), RunFolder(out) as folder:
                events.say(f"Run folder: {out}")
                runner.execute(plan, folder, pool)
                if source.pipeline.harvest:
                    harvesting.harvest_run(folder, pool, settings)
                results = folder.stored.results
    sound = show(results, out)
    failures = shortfall(results, fail_under, fail_on) if fail_under is not None else []
    for failure in failures:
        events.say(f"error: {failure}")
    sys.exit(0 if sound and not failures else 1)
