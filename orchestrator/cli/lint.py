import json
from collections import Counter
from pathlib import Path

import click


@click.command("lint")
@click.argument("configs", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Give every line's verdict as JSON.")
def command(configs: tuple[Path, ...], as_json: bool) -> None:
    """Say what the open router makes of each line of IOS configs.

    No lab is started. Exits with 1 if a line is invalid or unsupported.
    """
    from orchestrator.ios.text import load_config
    from orchestrator.task.document import read_text

    files = {path: load_config(read_text(path)).lines for path in configs}
    if as_json:
        entries = [
            {"path": str(path), "lines": [vars(line) for line in lines]} for path, lines in files.items()
        ]
        click.echo(json.dumps({"files": entries}, indent=1))
    else:
        for path, lines in files.items():
            for line in (line for line in lines if line.failed):
                text = "".join(
                    char if char.isprintable() else ascii(char)[1:-1] for char in line.text.strip()
                )
                click.echo(
                    f"{path}:{line.number}: {line.verdict}: {text}\n    {line.message.splitlines()[-1]}"
                )
            counts: Counter[str] = Counter(line.verdict for line in lines)
            verdicts = ("implemented", "inert", "unsupported", "invalid")
            click.echo(f"{path}: " + ", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts))
    if any(line.failed for lines in files.values() for line in lines):
        raise SystemExit(1)
