"""`netconfbench bundle`"""

from pathlib import Path

import click

from orchestrator.cli._running import interruptible

_USUAL_IMAGES = ("router", "gns3-2.2", "agent")


@click.command()
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="The archive. [default: a file in dist/]"
)
@click.option("--images", is_flag=True, help=f"Add the images {', '.join(_USUAL_IMAGES)}.")
@click.option(
    "--image",
    "others",
    multiple=True,
    metavar="NAME",
    help="Add another of our images, or one of yours by its tag. May be repeated.",
)
@click.option("--no-system-packages", is_flag=True, help="Leave out FRR and the other Debian packages.")
def command(out: Path | None, images: bool, others: tuple[str, ...], no_system_packages: bool) -> None:
    """Pack all that a machine with no network needs into one archive, and print its checksum and name.

    Make it on the same release of Linux and of Python as that machine has.
    """
    with interruptible():
        from orchestrator.bundle import archive, parts

        out = out or Path("dist", archive.default_name())
        names = list(dict.fromkeys((*(_USUAL_IMAGES * images), *others)))
        archive.write(
            out, names, system_packages=not no_system_packages, say=lambda text: click.echo(text, err=True)
        )
        click.echo(f"{parts.checksum(out)}  {out}")
        click.echo(f"To install it: tar xf {out.name} && {archive.TOP}/install", err=True)
