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
from orchestrator.results.model import Artefacts, Entry, Manifest, Results, Trial, TrialKey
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


class RunFolder:
    """Use as a context manager: `plan`, then `begin` and `save` for each trial, then `finish`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events = path / "events.jsonl"
        self._refuse_other_content()
        with writing(path):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(path / LOCK, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                self._take_lock()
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

    def plan(
        self, manifest: Manifest, keys: Iterable[TrialKey], *, partial: bool = False
    ) -> dict[TrialKey, Trial]:
        """Say which trials make up the run, and get those that are scored already.

        Errors and skipped trials are not returned, so they run again. A `partial` plan, such as one agent
        of several, adds to the earlier plan. Trials that leave the plan stay on disk, and may return to it.
        """
        stored, wanted = self.stored, tuple(keys)
        earlier = stored.plan() or Plan()
        kept = earlier.trials if partial else ()
        slots = {(key.task, key.agent, key.seed, key.repeat): key for key in (*kept, *wanted)}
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
        return {key: trial for key in wanted if (trial := stored.trial(key)) and trial.status == "scored"}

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
        stored = TrialFile(
            trial=trial,
            task=self._save_task(artefacts),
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

    def _refuse_other_content(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(
                f"{self.path} is a file, and a run needs a folder. If it is sealed, unseal it first."
            )
        with writing(self.path):
            names = {entry.name for entry in self.path.iterdir()} if self.path.exists() else set()
        if names - {"lost+found"} and not names & {LOCK, PLAN}:
            raise InputError(f"{self.path} holds files that are not a run's: choose a new or empty folder")

    def _take_lock(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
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
