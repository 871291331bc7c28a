from pathlib import Path
from typing import Any

import click

from orchestrator.cli._running import FOLDER, hosting_options, interruptible

SOCKET = click.Path(path_type=Path)


@click.command()
@click.argument("task")
@click.option("--socket", required=True, type=SOCKET, help="Where to serve the Agent-Network Interface.")
@click.option("--eval-socket", type=SOCKET, help="Where to serve the Task Evaluation Interface.")
@click.option("--out", type=FOLDER, metavar="DIR", help="Score the attempt, and add it to this run folder.")
@hosting_options
def command(task: str, socket: Path, eval_socket: Path | None, out: Path | None, **options: Any) -> None:
    """Serve one live lab to an outside agent.

    TASK is a shipped id or a file. Once the lab has settled, a line of JSON gives each device's SSH login.
    It ends on `submit`, SIGINT or SIGTERM.
    """
    with interruptible(status=0):
        from orchestrator.hosting import serving

        face = serving.Sockets(socket, eval_socket)
        job = serving.prepare(task, serving.Options(**options), counts=out is not None)
        if out:
            serving.host_and_score(job, face, out)
        else:
            serving.host(job, face)
