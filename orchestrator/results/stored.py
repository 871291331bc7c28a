"""Reading a run: a folder, a sealed folder, or a results.json on its own."""

import json
import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, JsonValue, RootModel, ValidationError

from orchestrator.errors import InputError
from orchestrator.results.files import digest, file_name
from orchestrator.results.model import (
    FORMAT,
    Artefacts,
    Changes,
    Entry,
    Manifest,
    Record,
    Results,
    Trial,
    TrialKey,
)
from orchestrator.task import sealed

PLAN = "run.json"
RESULTS = "results.json"
TRIAL = "trial.json"
TRANSCRIPT = "transcript.jsonl"
# Where version 0.1.0 kept `Changes.applied`.
_APPLIED_LOG = "applied-commands"

M = TypeVar("M", bound=BaseModel)


class Plan(Record):
    """run.json: the trials that belong to the run. Others on disk are left from earlier settings."""

    format: Literal[1] = 1
    manifest: Manifest = Manifest()
    trials: tuple[TrialKey, ...] = ()


class TrialFile(Record):
    """trial.json, written last: the result, and where in the run folder each artefact is."""

    format: Literal[1] = 1
    trial: Trial
    task: str | None = None
    changes: str | None = None
    initial: dict[str, str] = Field(default_factory=dict)
    final: dict[str, str] = Field(default_factory=dict)
    logs: dict[str, str] = Field(default_factory=dict)


def trial_directory(key: TrialKey) -> str:
    name = f"seed{key.seed}-repeat{key.repeat}-{digest(key.fingerprint)}"
    return f"trials/{file_name(key.task)}/{file_name(key.agent)}/{name}"


class StoredRun:
    """A run as it stands, finished or not. Reading takes no lock and changes nothing."""

    def __init__(self, path: Path, read: Callable[[str], bytes | None], results_file: str = RESULTS) -> None:
        self.path = path
        self._read = read
        self._results_file = results_file

    @cached_property
    def results(self) -> Results:
        # The trials' own files come first: after a kill they are ahead of results.json.
        plan = self.plan()
        if plan is None:
            results = self._load(self._results_file, Results)
            if results is None:
                raise InputError(f"{self.path} is not a run: it has no {RESULTS}")
            return results
        trials = tuple(trial for key in plan.trials if (trial := self.trial(key)))
        if len(trials) < len(plan.trials):
            trials = self._with_summarised(plan, trials)
        return Results(manifest=plan.manifest, trials=trials, pending=len(plan.trials) - len(trials))

    def plan(self) -> Plan | None:
        return self._load(PLAN, Plan)

    def trial(self, key: TrialKey) -> Trial | None:
        stored = self._trial_file(key)
        return stored.trial if stored else None

    def has_files(self, key: TrialKey) -> bool:
        return self._read(f"{trial_directory(key)}/{TRIAL}") is not None

    def artefacts(self, key: TrialKey) -> Artefacts:
        """Those that are there: none, for a results.json on its own."""
        stored = self._trial_file(key)
        if stored is None:
            return Artefacts()
        task = self._load(stored.task, RootModel[dict[str, JsonValue]]) if stored.task else None
        return Artefacts(
            task=task.root if task else {},
            transcript=self._transcript(f"{trial_directory(key)}/{TRANSCRIPT}"),
            initial=self._texts(stored.initial),
            final=self._texts(stored.final),
            changes=self._changes(stored),
            logs=self._texts({name: file for name, file in stored.logs.items() if name != _APPLIED_LOG}),
        )

    def text(self, name: str) -> str | None:
        content = self._read(name)
        return None if content is None else content.decode("utf-8", "replace")

    def _with_summarised(self, plan: Plan, trials: tuple[Trial, ...]) -> tuple[Trial, ...]:
        """People delete or leave behind the bulky trials folder; results.json then speaks for it."""
        summary = self._load(RESULTS, Results) or Results()
        known = {trial.key: trial for trial in (*summary.trials, *trials)}
        return tuple(known[key] for key in plan.trials if key in known)

    def _trial_file(self, key: TrialKey) -> TrialFile | None:
        return self._load(f"{trial_directory(key)}/{TRIAL}", TrialFile)

    def _changes(self, stored: TrialFile) -> Changes:
        if log := stored.logs.get(_APPLIED_LOG):
            applied = self._load(log, RootModel[dict[str, list[str]]])
            return Changes(applied=applied.root if applied else {})
        return (stored.changes and self._load(stored.changes, Changes)) or Changes()

    def _texts(self, files: dict[str, str]) -> dict[str, str]:
        return {name: text for name, file in files.items() if (text := self.text(file)) is not None}

    def _transcript(self, name: str) -> tuple[Entry, ...]:
        # What follows the last newline is a line that a kill cut short.
        lines = (self._read(name) or b"").split(b"\n")[:-1]
        return tuple(self._parse(name, line, Entry) for line in lines)

    def _load(self, name: str, model: type[M]) -> M | None:
        content = self._read(name)
        return None if content is None else self._parse(name, content, model)

    def _parse(self, name: str, content: bytes, model: type[M]) -> M:
        where = self.path if name == self.path.name else self.path / name
        try:
            document = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{where} is damaged, or is not JSON: {error}") from error
        if "format" in model.model_fields:
            _check_format(where, document)
        try:
            return model.model_validate(document)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise InputError(f"{where} is damaged: {place}: {first['msg']}") from error


def _check_format(where: Path, document: object) -> None:
    found = document.get("format") if isinstance(document, dict) else None
    if not isinstance(found, int):
        raise InputError(f"{where} is not part of a NetConfBench run: it names no format")
    if found > FORMAT:
        raise InputError(f"{where} has format {found}, and this version reads {FORMAT}: upgrade NetConfBench")


def open_run(path: Path) -> StoredRun:
    """Open a run folder, a sealed one (in memory only) or a results.json."""
    if path.is_dir():
        return StoredRun(path, partial(_read_inside, path.resolve()))
    if not path.is_file():
        raise InputError(f"there is no run at {path}")
    if sealed.is_sealed(path):
        return StoredRun(path, sealed.read(path).get)
    if path.name == RESULTS and (path.parent / PLAN).is_file():
        return open_run(path.parent)
    return StoredRun(path, {path.name: _read(path)}.get, path.name)


def _read_inside(folder: Path, name: str) -> bytes | None:
    # A run may come from someone else, and what is read here can end up in a report.
    if not os.path.realpath(folder / name).startswith(f"{folder}/"):
        raise InputError(f"{folder} refers to {name}, which is outside it")
    return _read(folder / name)


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
