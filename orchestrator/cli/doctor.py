"""`netconfbench doctor`"""

import click

from orchestrator.lab.finding import Finding


@click.command()
@click.option(
    "--lab",
    "wanted",
    type=click.Choice(["embedded", "gns3"]),
    help="The lab that must be able to run. The other is checked too. [default: the pipeline's, or embedded]",
)
@click.option("--no-models", is_flag=True, help="Make no request to the pipeline's models.")
@click.argument("pipeline", required=False)
def command(wanted: str | None, no_models: bool, pipeline: str | None) -> None:
    """Check what each lab needs of this machine, and give the cure for what is missing.

    With a PIPELINE, the GNS3 server, login and templates that it names are checked, and each of its models
    gets one small tool-calling request.
    """
    from orchestrator.lab.requirements import CHECKS
    from orchestrator.lab.settings import LabSettings

    described = None
    if pipeline:
        from orchestrator.pipeline.model import load_pipeline

        described = load_pipeline(pipeline).pipeline
    settings = described.lab if described else LabSettings()
    labs = {backend: _show(f"The {backend} lab", list(check(settings))) for backend, check in CHECKS.items()}
    models = []
    if described and not no_models:
        from orchestrator.agents.checkup import check_models

        models = [_show(f"The model {model.name}", found) for model, found in check_models(described.agents)]
    if not (labs[wanted or settings.backend] and all(models)):
        raise SystemExit(1)


def _show(subject: str, findings: list[Finding]) -> bool:
    """Whether it is ready."""
    ready = not any(finding.blocks for finding in findings)
    click.secho(f"{subject} {'is ready' if ready else 'cannot run'}", bold=True)
    for finding in findings:
        word, colour = ("missing", "red") if finding.blocks else ("limited", "yellow")
        mark = click.style(f"{word:8}", fg=colour) if finding.cure else click.style("ok      ", fg="green")
        # An endpoint's words could hold a terminal's control codes.
        click.echo(f"  {mark}{finding.name}: {''.join(filter(str.isprintable, finding.detail))}")
        if finding.cure:
            click.echo(f"          Cure: {finding.cure}")
    return ready
