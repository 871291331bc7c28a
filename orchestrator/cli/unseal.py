from pathlib import Path

import click

from orchestrator.errors import InputError


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Default: FILE without .age.")
def command(file: Path, out: Path | None) -> None:
    """Decrypt a sealed run or task pack into a folder.

    The key is the file that NETCONFBENCH_IDENTITY names, or NETCONFBENCH_PASSPHRASE. Other commands read
    sealed files as they are; unseal one to resume a run or to edit tasks.
    """
    from orchestrator.results.files import make_private_directory, writing
    from orchestrator.task import sealed

    out = out or file.with_suffix("")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not an empty folder: name another with --out")
    content = sealed.read(file)
    with writing(out):
        make_private_directory(out)
        sealed.extract(content, out)
    click.echo(f"Unsealed into {out}.", err=True)
