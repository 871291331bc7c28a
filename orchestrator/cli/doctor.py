"""`netconfbench doctor`"""

import click


@click.command()
@click.option(
    "--lab",
    "wanted",
    type=click.Choice(["embedded", "gns3"]),
    help="The lab that must be able to run. The other is checked too. [default: the pipeline's, or embedded]",
)
@click.argument("pipeline", required=False)
def command(wanted: str | None, pipeline: str | None) -> None:
    """Check what each lab needs of this machine, and give the cure for what is missing.

    With a PIPELINE, the GNS3 server, login and templates that it names are checked.
    """
    from orchestrator.lab.requirements import CHECKS
    from orchestrator.lab.settings import LabSettings

    settings = LabSettings()
    if pipeline:
        from orchestrator.pipeline.model import load_pipeline

        settings = load_pipeline(pipeline).pipeline.lab
    ready = set()
    for backend, check in CHECKS.items():
        findings = list(check(settings))
        if not any(finding.blocks for finding in findings):
            ready.add(backend)
        click.secho(f"The {backend} lab {'is ready' if backend in ready else 'cannot run'}", bold=True)
        for finding in findings:
            word, colour = ("missing", "red") if finding.blocks else ("limited", "yellow")
            mark = (
                click.style(f"{word:8}", fg=colour) if finding.cure else click.style("ok      ", fg="green")
            )
            click.echo(f"  {mark}{finding.name}: {finding.detail}")
            if finding.cure:
                click.echo(f"          Cure: {finding.cure}")
    if (wanted or settings.backend) not in ready:
        raise SystemExit(1)
