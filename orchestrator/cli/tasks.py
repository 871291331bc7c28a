"""`netconfbench tasks`: the dataset."""

import json
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orchestrator.errors import InputError

if TYPE_CHECKING:
    from orchestrator.ladder.catalog import Source

_TASKS = click.argument("tasks", nargs=-1, metavar="[TASK]...")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_SEED = click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The variant or instance; 0 is the task as written."
)
_CHECKS = ("file", "solutions", "nothing", "lines", "neighbours", "cheats", "fakes", "repeats")


@click.group()
def command() -> None:
    """List, check, audit, start, import and export tasks.

    A TASK is a shipped id such as routing/static-backup, a file, a folder, or a glob of these. With none
    given, a command takes the written suite. "campus/*" names the campus tasks, and "ladder/*" the generated
    ones, of which a seed picks one.
    """


@command.command("list")
@_TASKS
@_JSON
def list_(tasks: tuple[str, ...], as_json: bool) -> None:
    """List tasks."""
    from orchestrator.ladder.catalog import Rung
    from orchestrator.task.summary import row, table

    rows = [entry.row() if isinstance(entry, Rung) else row(entry) for entry in _select(tasks)]
    _print(json.dumps(rows, indent=1) if as_json else table(rows))


@command.command()
@click.argument("task")
@_SEED
@click.option("--configs", is_flag=True, help="Show the startup configs too.")
@click.option("--solutions", is_flag=True, help="Show the solutions too.")
def show(task: str, seed: int, configs: bool, solutions: bool) -> None:
    """Show a task's intents, topology and testcases."""
    from orchestrator.ladder import catalog
    from orchestrator.task.summary import describe

    entry = catalog.load(task)
    _print(describe(entry.id, entry.at(seed), configs=configs, solutions=solutions))


@command.command()
@_TASKS
def check(tasks: tuple[str, ...]) -> None:
    """Check task files, with no lab.

    Exits with 2 if one cannot be read, and with 1 if one has other problems.
    """
    from orchestrator.audit.static import problems

    found = {entry.id: problems(entry.at(0)) for entry in _select(tasks)}
    for name, listed in found.items():
        _print("\n".join([f"{name}: {'problems' if listed else 'ok'}", *(f"  {each}" for each in listed)]))
    raise SystemExit(1 if any(found.values()) else 0)


@command.command()
@_TASKS
@click.option(
    "--seed", "seeds", type=click.IntRange(min=0), multiple=True, default=[0], help="May be repeated."
)
@click.option(
    "--only", type=click.Choice(_CHECKS), multiple=True, help="Run only this check. May be repeated."
)
@click.option("--jobs", type=click.IntRange(min=1), help="Labs at a time. By default, two for each core.")
@_JSON
def audit(
    tasks: tuple[str, ...], seeds: tuple[int, ...], only: tuple[str, ...], jobs: int | None, as_json: bool
) -> None:
    """Show on real labs that tasks are sound. Exits with 1 if one is not.

    \b
    file        what `tasks check` checks
    solutions   every solution passes every testcase and guard
    nothing     doing nothing passes no testcase, and every guard
    lines       dropping any one line of a solution fails a testcase or guard
    neighbours  so does each slip made by rule, such as a prefix one bit wider
    cheats      permitting all, or denying all, does not solve the task
    fakes       a shut link, a local loopback or a description passes no testcase
    repeats     the verdicts are the same on another lab, and when run again
    """
    from orchestrator.audit.spreading import audit_each
    from orchestrator.lab import requirements
    from orchestrator.lab.settings import LabSettings

    plans = [(entry.id, seed, entry.at(seed)) for entry in _select(tasks) for seed in seeds]
    requirements.require(LabSettings())
    reports = []
    with audit_each([task for _, _, task in plans], only or _CHECKS, jobs) as audits:
        for (name, seed, _), results in zip(plans, audits, strict=True):
            sound = not any(result.problems for result in results)
            reports.append({"id": name, "seed": seed, "sound": sound, "checks": list(map(asdict, results))})
            tried = ", ".join(f"{result.check} {result.tried}" for result in results)
            lines = [
                f"{name}{f' at seed {seed}' * bool(seed)}: {'sound' if sound else 'NOT SOUND'} ({tried})"
            ]
            for result in results:
                lines += [
                    f"  {result.check}: {textwrap.indent(each, ' ' * 6).lstrip()}" for each in result.problems
                ]
            _print("\n".join(lines), err=as_json)
    unsound = sum(not report["sound"] for report in reports)
    _print(json.dumps(reports, indent=1) if as_json else f"{len(reports) - unsound} of {len(reports)} sound")
    raise SystemExit(1 if unsound else 0)


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def new(file: Path) -> None:
    """Start a task from a small one that passes the audit. FILE ends in .json or .yaml."""
    from importlib.resources import files

    from orchestrator.task.document import format_document, parse_data, write_text

    _check_target(file, overwrite=False)
    text = files("orchestrator.task").joinpath("template.yaml").read_text("utf-8")
    is_json = file.suffix.lower() == ".json"
    write_text(file, format_document(parse_data(text, "template.yaml"), file.name) if is_json else text)
    _print(f"Wrote {file}. Edit it, then run: netconfbench tasks audit {file}", err=True)


@command.command()
@click.argument("tasks", nargs=-1, required=True, metavar="TASK...")
@_SEED
@click.option("--out", "-o", type=click.Path(path_type=Path), help="A file, or a folder for several tasks.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option("--draft", is_flag=True, help="Use only the draft's shapes of testcase, which say far less.")
def export(tasks: tuple[str, ...], seed: int, out: Path | None, force: bool, draft: bool) -> None:
    """Write tasks, or variants of them, as plain JSON. By default, to standard output."""
    from orchestrator.evaluation.draft import in_draft_shapes
    from orchestrator.task.catalog import SUFFIXES
    from orchestrator.task.document import format_document, write_document

    chosen = {entry.id: entry.at(seed) for entry in _select(tasks)}
    to_folder = out is not None and out.suffix.lower() not in SUFFIXES
    if len(chosen) > 1 and not to_folder:
        raise InputError(f"these are {len(chosen)} tasks; give a folder with --out")
    exported = {}
    for name, task in chosen.items():
        data, left_out = in_draft_shapes(task) if draft else (task.to_data(), [])
        if not data["testcases"]:
            _print(f"{name} is left out: the draft's shapes can say none of its testcases", err=True)
            continue
        exported[name] = data
        for title in left_out:
            _print(f"{name}: left out {title!r}", err=True)
    if not exported:
        raise InputError("nothing is left to write; export without --draft")
    if out is None:
        click.echo(format_document(exported.popitem()[1], ".json"), nl=False)
        return
    targets = {out / f"{name}.json" if to_folder else out: data for name, data in exported.items()}
    for target in targets:
        _check_target(target, overwrite=force)
    for target, data in targets.items():
        write_document(target, data)
        _print(f"Wrote {target}", err=True)


@command.command("import")
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--out", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A .json or .yaml file.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option("--keep-secrets", is_flag=True, help="Keep the configs' own text, secrets and all.")
@click.option(
    "--verbatim", is_flag=True, help="Change no line at all, secrets included: for your own images."
)
@click.option("--stubs/--no-stubs", default=True, help="Add hosts on edge subnets, and outside BGP peers.")
@click.option("--guards/--no-guards", default=True, help="Boot the network, and guard what it can reach.")
def import_(
    source: Path, out: Path | None, force: bool, keep_secrets: bool, verbatim: bool, stubs: bool, guards: bool
) -> None:
    """Start a task from a lab's file or a folder of running configs.

    SOURCE is a file of GNS3, containerlab or Cisco Modeling Labs, or a folder of configs, terminals' logs, or
    RANCID's or Oxidized's backups. The task goes to standard output unless a file is named. A report on how
    faithful it is goes to standard error.
    """
    from orchestrator.evaluation.reachability import reachability_guards
    from orchestrator.lab import requirements
    from orchestrator.lab.launch import open_lab
    from orchestrator.lab.settings import LabSettings
    from orchestrator.task.document import format_document, write_document
    from orchestrator.task.importing.sources import import_task

    if out:
        _check_target(out, overwrite=force)
    task, report = import_task(source, keep_secrets=keep_secrets, stubs=stubs, verbatim=verbatim)
    # A name with a line break must not pass for a line of the report.
    _print("".join(line.replace("\n", "\n    ") + "\n" for line in report), err=True)
    if guards and not task.drop_unsupported and requirements.refused_lines(task):
        _print(
            "No guards were written, since the open router cannot run these configs as they are.", err=True
        )
    elif guards and task.startup_configs:
        requirements.require(LabSettings())
        with open_lab(task, LabSettings()) as lab:
            task = task.model_copy(update={"guards": reachability_guards(lab, task)})
    if out:
        write_document(out, task.to_data(), private=True)
    else:
        click.echo(format_document(task.to_data(), ".json"), nl=False)
    found = (
        f"{len(task.topology.nodes)} nodes, {len(task.topology.links)} links and {len(task.guards)} guards"
    )
    _print(f"Imported {found}. Now replace the example intent and its testcase.", err=True)


def _select(references: tuple[str, ...]) -> list["Source"]:
    from orchestrator.ladder import catalog
    from orchestrator.task.catalog import suite_ids

    return catalog.select(references or suite_ids())


def _check_target(path: Path, *, overwrite: bool) -> None:
    from orchestrator.task.catalog import SUFFIXES

    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a task file's name ends in {', '.join(SUFFIXES)}")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; name another file")


def _print(text: str, *, err: bool = False) -> None:
    """A task's text is anyone's, and must not steer the terminal."""
    click.echo("".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text), err=err)
