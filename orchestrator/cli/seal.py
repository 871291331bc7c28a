import os
import sys
from pathlib import Path

import click

from orchestrator.errors import InputError


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-r", "--recipient", "recipients", multiple=True, help="An age or SSH public key. Repeatable.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Default: FOLDER.age.")
def command(folder: Path, recipients: tuple[str, ...], out: Path | None) -> None:
    """Encrypt a run folder or a folder of tasks with age.

    With no recipient, the passphrase comes from NETCONFBENCH_PASSPHRASE, or is asked for. The folder itself
    is left as it is.
    """
    from orchestrator.results.files import write_output
    from orchestrator.task import sealed

    out = out or Path(f"{folder.resolve()}.age")
    if out.is_file():
        raise InputError(f"{out} exists: remove it, or name another file with --out")
    passphrase = os.environ.get(sealed.PASSPHRASE_VARIABLE)
    if not recipients and not passphrase and sys.stdin.isatty():
        passphrase = click.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True)
    write_output(out, sealed.seal(folder, recipients, passphrase))
    click.echo(f"Sealed as {out}. {folder} is still there, unencrypted.", err=True)
