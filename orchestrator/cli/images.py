"""`netconfbench images`"""

import click

NAMES = ("router", "gns3-2.2", "gns3-3.0", "agent", "orchestrator")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def command(names: tuple[str, ...]) -> None:
    """Build the Docker images that are missing, and print their tags. By default, all of them.

    NETCONFBENCH_BASE_IMAGE names the Debian image to start from.
    """
    from orchestrator.containers.images import IMAGES, build_missing

    for name in names or NAMES:
        build_missing([name])
        click.echo(IMAGES[name].tag)
