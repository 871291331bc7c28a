"""The entry point. Each public module beside this one gives a subcommand as `command`."""

import importlib
import pkgutil
import sys

import click

from orchestrator import __version__, cli
from orchestrator.errors import InputError, NetConfBenchError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(cli.__path__))
        return sorted(name for name in names if name != "main" and not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{cli.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="netconfbench")
def netconfbench() -> None:
    """Score LLM agents on intent-driven network configuration."""


def main() -> None:
    try:
        netconfbench(prog_name="netconfbench")
    except NetConfBenchError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
