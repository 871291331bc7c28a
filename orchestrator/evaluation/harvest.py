"""Stage 7 of the draft: a validated run that found another way becomes one of its task's solutions."""

import contextlib
import fcntl
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.evaluation.appending import append
from orchestrator.evaluation.commands import configs_after, score_commands
from orchestrator.evaluation.pruning import Configs, pruned
from orchestrator.ios.text import apply_commands, load_config, split_lines
from orchestrator.lab.layout import ports
from orchestrator.shipping import is_installed
from orchestrator.task.catalog import Entry
from orchestrator.task.document import read_document, write_document
from orchestrator.task.model import HARVESTED, Solution, Task
from orchestrator.task.variants import substitution

# A solution is new if its command score against every known one is below this.
THRESHOLD = 0.8


@dataclass(frozen=True)
class Candidate:
    """In the names and addresses of the task as written. It gets its id when it is stored."""

    solution: Solution
    nearest: str | None
    similarity: float


def candidate(
    task: Task,
    seed: int,
    applied: Mapping[str, Sequence[str]],
    reasoning: str | None,
    origin: Mapping[str, str],
) -> Candidate | None:
    """From the commands of a trial that solved `task` at `seed`. None if they are nothing new."""
    back = substitution(task, seed).inverse()
    configs = {device: _taken(task, device, lines) for device, lines in back.data(dict(applied)).items()}
    if configs_after(task, configs) == configs_after(task, {}):
        return None
    solution = Solution(
        solution_id="harvested",
        configs={device: lines for device, lines in configs.items() if lines},
        reasoning=back.text(reasoning or ""),
        provenance=HARVESTED,
        origin=dict(origin),
    )
    return _if_new(task, solution)


def essential(found: Candidate, task: Task, solves: Callable[[Configs], bool]) -> Candidate | None:
    """With only the lines that the task needs. None if it does not solve the task again."""
    configs = pruned(task, found.solution.configs, solves)
    return (
        replace(found, solution=found.solution.model_copy(update={"configs": configs})) if configs else None
    )


def store(entry: Entry, found: Candidate, folder: Path) -> tuple[str, Path] | None:
    """Append to the task's file; or to a copy in `folder`, if it has none that is the user's to edit.

    Returns the new id and the file, or None if the file has gained a like solution meanwhile.
    """
    own_file = None if entry.shipped and is_installed() else entry.path
    path = own_file or folder / f"{entry.id}.json"
    if not own_file and not path.resolve().is_relative_to(folder.resolve()):
        path = folder / f"{entry.task.digest()[:12]}.json"
    with _locked(path.resolve().parent):
        if not own_file and not path.exists():
            write_document(path, entry.task.to_data())
        current = read_document(path, Task)
        if current.digest() != entry.task.digest():
            raise InputError(
                f"{path} has changed since the run, so its solutions are not harvested; run it again"
            )
        if not _if_new(current, found.solution):
            return None
        used = {solution.solution_id for solution in current.ground_truth_configs}
        name = next(name for number in count(1) if (name := f"harvested-{number:04}") not in used)
        added = found.solution.model_dump(mode="json", exclude_defaults=True) | {"solution_id": name}
        append(path, "ground_truth_configs", added)
    return name, path


def _taken(task: Task, device: str, commands: Sequence[str]) -> tuple[str, ...]:
    """The lines less those that were mistakes."""
    lines = [line for command in commands for line in split_lines(command)]
    config = load_config(task.startup_config(device), ports(task, device)).config
    refused = {line.number for line in apply_commands(config, lines) if line.failed}
    return tuple(line for number, line in enumerate(lines, 1) if number not in refused)


def _if_new(task: Task, solution: Solution) -> Candidate | None:
    nearest = score_commands(task, configs_after(task, {}), configs_after(task, solution.configs))
    if nearest is None:
        return Candidate(solution, None, 0.0)
    return Candidate(solution, nearest.solution, nearest.score) if nearest.score < THRESHOLD else None


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The folder is locked, since each write replaces the file."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
