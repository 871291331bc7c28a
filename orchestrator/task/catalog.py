"""Finds tasks: shipped ones by id or glob, and anyone's by path."""

import glob
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Protocol

from orchestrator.errors import InputError
from orchestrator.shipping import shipped
from orchestrator.task import sealed, syntax
from orchestrator.task.document import parse_document, read_document
from orchestrator.task.model import Task
from orchestrator.task.strict import suggestion
from orchestrator.task.variants import variant

# Raised whenever a change to the shipped tasks makes scores incomparable.
SUITE_VERSION = "2.0"
SUFFIXES = (".json", ".yaml", ".yml")
# A set of its own. Only a reference that spells this out names its tasks, so that `*` means the suite.
CAMPUS = "campus/"


@dataclass(frozen=True)
class Entry:
    # `routing/static-backup` for a shipped task; for another file, its name without the suffix.
    id: str
    task: Task
    # None for a task written inside a pipeline, or taken from a sealed pack.
    path: Path | None = None
    shipped: bool = False

    def at(self, seed: int) -> Task:
        return variant(self.task, seed)

    def digest(self) -> str:
        return self.task.digest()


class Hashed(Protocol):
    @property
    def id(self) -> str: ...

    def digest(self) -> str: ...


def shipped_paths() -> dict[str, Path]:
    folder = shipped("tasks")
    return {path.relative_to(folder).with_suffix("").as_posix(): path for path in _task_files(folder)}


def suite_ids() -> list[str]:
    return [name for name in shipped_paths() if not name.startswith(CAMPUS)]


def load_file(path: Path) -> Entry:
    task = read_document(path, Task)
    path, folder = path.resolve(), shipped("tasks")
    if path.is_relative_to(folder):
        return Entry(path.relative_to(folder).with_suffix("").as_posix(), task, path, shipped=True)
    return Entry(path.stem, task, path)


def load(reference: str, base: Path = Path()) -> Entry:
    """The one task that a shipped id or a path names."""
    entries = select([reference], base)
    if len(entries) > 1:
        raise InputError(f"{reference!r} names {len(entries)} tasks; name one")
    return entries[0]


def select(references: Iterable[str], base: Path = Path()) -> list[Entry]:
    """The tasks that ids, files, folders, sealed packs and globs name, each once. Paths start at `base`."""
    paths = {path.resolve(): path for reference in references for path in _paths(reference, base)}
    entries: dict[str, Entry] = {}
    sources: dict[str, Path] = {}
    for path in paths.values():
        for entry in _load_pack(path) if sealed.is_sealed(path) else [load_file(path)]:
            if entry.id in entries:
                raise InputError(f"{sources[entry.id]} and {path} both give the id {entry.id!r}; rename one")
            entries[entry.id], sources[entry.id] = entry, path
    return list(entries.values())


def suite_hash(entries: Iterable[Hashed]) -> str:
    """A hash of these tasks' ids and content."""
    lines = sorted(f"{entry.id} {entry.digest()}\n" for entry in entries)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _load_pack(path: Path) -> list[Entry]:
    entries = []
    for name, raw in sorted(sealed.read(path).items()):
        if (member := Path(name)).suffix.lower() in SUFFIXES and not member.name.startswith("."):
            task = parse_document(syntax.decode(raw, f"{path}/{name}"), f"{path}/{name}", Task)
            entries.append(Entry(member.with_suffix("").as_posix(), task))
    if not entries:
        raise InputError(f"{path} holds no task file")
    return entries


def _task_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if _is_task_file(path))


def _is_task_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def _paths(reference: str, base: Path) -> list[Path]:
    known = shipped_paths()
    named = [name for name in known if fnmatchcase(name, reference)]
    if of_suite := [known[name] for name in named if not name.startswith(CAMPUS)]:
        return of_suite
    path = base / Path(reference).expanduser()
    if path.is_dir():
        found = _task_files(path)
    elif path.exists():
        found = [path]
    else:
        names = glob.glob(str(Path(reference).expanduser()), root_dir=base, recursive=True)  # noqa: PTH207
        found = sorted(filter(_is_task_file, (base / name for name in names)))
    # After the files, since many users have a folder of that name.
    if found := found or [known[name] for name in named if reference.startswith(CAMPUS)]:
        return found
    if path.is_dir() or path.suffix.lower() in SUFFIXES or not known:
        raise InputError(f"no task file at {path}")
    raise InputError(f"no shipped task or file matches {reference!r}; {suggestion(reference, known)}")
