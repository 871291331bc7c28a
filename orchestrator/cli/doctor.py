"""`netconfbench doctor`"""

import click


@click.command()
@click.option(
    "--lab",
    "wanted",
    type=click.Choice(["embedded", "gns3"]),
    default="embedded",
    show_default=True,
    help="The lab that must be able to run. The other is checked too.",
)
def command(wanted: str) -> None:
    """Check what each lab needs of this machine, and give the cure for what is missing."""
    from orchestrator.lab.requirements import CHECKS
    from orchestrator.lab.settings import LabSettings

    ready = set()
    for backend, check in CHECKS.items():
        findings = list(check(LabSettings()))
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
    if wanted not in ready:
        raise SystemExit(1)
