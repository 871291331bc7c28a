"""Writing a run folder: one process at a time, private, and whole after a kill at any moment."""

import fcntl
import json
import os
import shutil
import threading
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from orchestrator.errors import InputError
from orchestrator.results.files import (
    digest,
    encode,
    file_name,
    make_private_directory,
    to_json,
    write_atomically,
    writing,
)
from orchestrator.results.model import Artefacts, Changes, Entry, Manifest, Results, Trial, TrialKey
from orchestrator.results.stored import (
    PLAN,
    RESULTS,
    TRANSCRIPT,
    TRIAL,
    Plan,
    StoredRun,
    TrialFile,
    open_run,
    trial_directory,
)

LOCK = ".lock"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def refuse_other_content(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, and a run needs a folder. If it is sealed, unseal it first.")
    with writing(path):
        names = {entry.name for entry in path.iterdir()} if path.exists() else set()
    if names - {"lost+found"} and not names & {LOCK, PLAN}:
        raise InputError(f"{path} holds files that are not a run's: choose a new or empty folder")


class RunFolder:
    """Use as a context manager: `plan`, then `begin` and `save` for each trial, then `finish`."""

    def __init__(self, path: Path, *, wait: bool = False) -> None:
        """With `wait`, another writer is waited for."""
        self.path = path
        self.events = path / "events.jsonl"
        refuse_other_content(path)
        with writing(path):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(path / LOCK, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                self._take_lock(wait)
                path.chmod(0o700)
                self.events.touch(mode=0o600)
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        os.close(self._lock)

    @property
    def stored(self) -> StoredRun:
        """The folder as it is now."""
        return open_run(self.path)

    def plan(self, manifest: Manifest, keys: Iterable[TrialKey], *, partial: bool = False) -> None:
        """Say which trials make up the run.

        A `partial` plan adds to the earlier one. Trials that leave the plan stay on disk, and may return.
        """
        earlier = self.stored.plan() or Plan()
        kept = earlier.trials if partial else ()
        slots = {(key.task, key.agent, key.seed, key.repeat): key for key in (*kept, *keys)}
        present = {key.agent for key in slots.values()}
        agents = {agent.name: agent for agent in earlier.manifest.agents if agent.name in present}
        agents |= {agent.name: agent for agent in manifest.agents}
        manifest = manifest.model_copy(
            update={
                "id": earlier.manifest.id or manifest.id,
                "started": earlier.manifest.started or manifest.started or now(),
                "agents": tuple(agents.values()),
            }
        )
        self.write(PLAN, to_json(Plan(manifest=manifest, trials=tuple(slots.values()))))

    def begin(self, key: TrialKey) -> Path:
        """Set an earlier attempt aside, and give the path for this one's `TranscriptLog`."""
        directory = self.path / trial_directory(key)
        with writing(directory):
            if directory.exists():
                aside = directory.with_name(f"{directory.name}.earlier")
                shutil.rmtree(aside, ignore_errors=True)
                directory.rename(aside)
            make_private_directory(directory)
        return directory / TRANSCRIPT

    def save(self, trial: Trial, artefacts: Artefacts | None = None) -> None:
        """Store one trial, touching no other. Without a transcript, the one logged as it went is kept."""
        artefacts = artefacts or Artefacts()
        directory = trial_directory(trial)
        if artefacts.transcript:
            lines = (to_json(entry, sparse=True) for entry in artefacts.transcript)
            self.write(f"{directory}/{TRANSCRIPT}", "".join(lines))
        changes = None if artefacts.changes == Changes() else f"{directory}/changes.json"
        if changes:
            self.write(changes, to_json(artefacts.changes, sparse=True))
        stored = TrialFile(
            trial=trial,
            task=self._save_task(artefacts),
            changes=changes,
            initial=self._save_texts(f"{directory}/initial", artefacts.initial, ".cfg"),
            final=self._save_texts(f"{directory}/final", artefacts.final, ".cfg"),
            logs=self._save_texts(f"{directory}/logs", artefacts.logs, ".log"),
        )
        self.write(f"{directory}/{TRIAL}", to_json(stored, indent=1))

    def finish(self) -> StoredRun:
        """Write results.json from the trials saved so far. Call it after an interruption too."""
        results = self.stored.results
        if not results.pending:
            manifest = results.manifest.model_copy(update={"finished": now()})
            results = Results(manifest=manifest, trials=results.trials)
            self.write(PLAN, to_json(Plan(manifest=manifest, trials=tuple(t.key for t in results.trials))))
        self.write(RESULTS, to_json(results, indent=1))
        run = self.stored
        run.results = results
        return run

    def write(self, name: str, text: str) -> None:
        """Store a private file atomically; `stored.text` reads it back."""
        write_atomically(self.path / name, text)

    def _save_task(self, artefacts: Artefacts) -> str | None:
        if not artefacts.task:
            return None
        text = json.dumps(artefacts.task, ensure_ascii=False, indent=1) + "\n"
        name = f"tasks/{digest(text)}.json"
        if not (self.path / name).exists():
            self.write(name, text)
        return name

    def _save_texts(self, directory: str, texts: Mapping[str, str], suffix: str) -> dict[str, str]:
        files = {name: f"{directory}/{file_name(name)}{suffix}" for name in texts}
        for name, file in files.items():
            self.write(file, texts[name])
        return files

    def _take_lock(self, wait: bool) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise InputError(
                f"another process is writing to {self.path}: wait for it to end, or choose another folder"
            ) from None


class TranscriptLog:
    """Appends entries as they happen, from any thread. It holds no descriptor between them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()

    def append(self, entry: Entry) -> None:
        line = encode(to_json(entry, sparse=True))
        with self._lock, writing(self._path):
            self._path.touch(mode=0o600)
            with self._path.open("ab") as file:
                file.write(line)
