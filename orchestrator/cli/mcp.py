from pathlib import Path
from typing import Any

import click

from orchestrator.cli._running import FOLDER, hosting_options, interruptible


@click.command()
@click.argument("task")
@click.option(
    "--http", "port", type=click.IntRange(0, 65535), metavar="PORT", help="Serve on loopback; 0 picks a port."
)
@click.option("--out", type=FOLDER, metavar="DIR", help="The run folder. [default: a new one under runs/]")
@hosting_options
def command(task: str, port: int | None, out: Path | None, **options: Any) -> None:
    """Serve one live lab over MCP, and score the attempt.

    TASK is a shipped id or a file. The transport is stdio unless a port is given; then a line of JSON gives
    the URL and the bearer token, which is NETCONFBENCH_MCP_TOKEN if that is set.
    """
    with interruptible(status=0):
        from orchestrator.hosting import serving

        job = serving.prepare(task, serving.Options(**options), counts=True)
        serving.host_and_score(job, serving.Mcp(port), out)
