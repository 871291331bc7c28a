"""Writes a run into its folder as it goes. Only the orchestrator does, so workers need no shared disk."""

import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from orchestrator.episode import events
from orchestrator.episode.conditions import Scoring
from orchestrator.episode.diagnosis import diagnose, diagnosis_mark
from orchestrator.episode.job import Completed, task_hash
from orchestrator.episode.record import Stage
from orchestrator.pipeline.executors.protocol import Emit
from orchestrator.pipeline.manifest import with_lab
from orchestrator.results.files import StorageError, file_name
from orchestrator.results.folder import RunFolder, TranscriptLog
from orchestrator.results.model import Artefacts, Entry, Manifest, Trial, TrialKey
from orchestrator.results.report import write_report
from orchestrator.task.model import Task

REPORT = "report.html"


def new_folder(name: str) -> Path:
    """A folder under runs/ that no other run has, even one started in the same second."""
    stem, number = f"runs/{file_name(name)}-{datetime.now():%Y%m%d-%H%M%S}", 1
    path = Path(stem)
    while True:
        try:
            path.mkdir(mode=0o700, parents=True)
        except FileExistsError:
            number += 1
            path = Path(f"{stem}-{number}")
        except OSError as error:
            raise StorageError(
                f"cannot make {path}: {error.strerror}; name another folder with --out"
            ) from None
        else:
            return path


def about(key: TrialKey) -> dict[str, object]:
    return key.model_dump(include={"task", "agent", "seed", "repeat"})


def listener(transcript: Path, sink: events.Sink, **context: object) -> Emit:
    """Stores what an episode tells as it goes, and what its worker logs."""
    entries = TranscriptLog(transcript)

    def hear(message: object) -> None:
        if isinstance(message, Entry):
            entries.append(message)
        elif isinstance(message, Stage):
            sink(events.event("stage", stage=message.name, **context))
        elif isinstance(message, dict):
            sink({**context, **message})

    return hear


class Recorder:
    """Any thread may call it."""

    def __init__(self, folder: RunFolder, manifest: Manifest, keys: Sequence[TrialKey]) -> None:
        self.folder = folder
        self.events = events.EventFile(folder.events)
        self._lock = threading.Lock()
        self._lab_known = False
        earlier = folder.stored.plan()
        if earlier and earlier.manifest.lab.backend == manifest.lab.backend:
            # If every trial is done, no lab will boot to say these again.
            lab = manifest.lab.model_copy(update={"router": earlier.manifest.lab.router})
            machine = earlier.manifest.machine | manifest.machine
            manifest = manifest.model_copy(update={"lab": lab, "machine": machine})
        self.id = earlier.manifest.id if earlier else manifest.id
        if earlier:
            manifest = manifest.model_copy(
                update={"ancestors": manifest.ancestors or earlier.manifest.ancestors}
            )
        self._manifest = manifest
        self._lineage = {self.id, *manifest.ancestors}
        folder.plan(manifest, keys)

    def listen(self, key: TrialKey) -> Emit:
        """Begin an attempt at a trial, and take its events and transcript."""
        return listener(self.folder.begin(key), self.events, run=self.id, **about(key))

    def save(self, completed: Completed, task: Task, scoring: Scoring) -> Trial:
        trial = self._diagnosed(completed.trial, completed.artefacts, task, scoring)
        self._note_lab(completed)
        self.folder.save(trial, completed.artefacts)
        if trial.status == "error":
            self.note(str(trial.reason), level="error", **about(trial))
        score = trial.scores.testcase if trial.scores else None
        self.note("trial ended", status=trial.status, testcase=score, stages=trial.stages, **about(trial))
        return trial

    def revise(self, stored: Trial, trial: Trial, task: Task | None, scoring: Scoring) -> Trial:
        """Put `trial` in the place of `stored`, diagnosed again if the settings or the solutions differ."""
        if task:
            labels = {"category": task.category, "difficulty": task.difficulty, "task_hash": task_hash(task)}
            trial = trial.model_copy(update=labels)
        stale = task and trial.scores and trial.diagnosis != diagnosis_mark(task, scoring)
        if stale or trial != stored:
            artefacts = self.folder.stored.artefacts(trial)
            # Without its files, only results.json speaks for a trial, and its scores stay.
            if task and artefacts.final:
                artefacts = artefacts.model_copy(update={"task": task.to_data()})
                trial = self._diagnosed(trial, artefacts, task, scoring) if stale else trial
            self.folder.save(trial, artefacts)
        return trial

    def note(self, text: str, **fields: object) -> None:
        self.events(events.event(text, run=self.id, **fields))

    def note_stop(self, reason: str) -> None:
        self._amend(self._manifest.model_copy(update={"stopped": reason}))

    def finish(self) -> None:
        run = self.folder.finish()
        write_report(run, self.folder.path / REPORT)
        self.note("run ended", pending=run.results.pending)

    def _diagnosed(self, trial: Trial, artefacts: Artefacts, task: Task, scoring: Scoring) -> Trial:
        try:
            return diagnose(trial, artefacts, task, scoring, self._lineage)
        except Exception as error:
            # The testcase score stands, and it may have cost money. `rescore` can add the others.
            details = {"cause": repr(error), "exception": traceback.format_exc(), **about(trial)}
            self.note("no diagnostic scores", level="error", **details)
            return diagnose(trial, artefacts, task, Scoring(metrics=("testcase",)))

    def _note_lab(self, completed: Completed) -> None:
        with self._lock:
            if completed.lab and not self._lab_known:
                self._lab_known = True
                self._amend(with_lab(self._manifest, completed.lab))

    def _amend(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.folder.plan(manifest, (), partial=True)


@contextmanager
def recording(folder: RunFolder, manifest: Manifest, keys: Sequence[TrialKey]) -> Iterator[Recorder]:
    """However the block ends, results.json and the report show the trials saved so far."""
    recorder = Recorder(folder, manifest, keys)
    with events.sent_to(recorder.events, run=recorder.id):
        recorder.note("run started", trials=len(keys))
        try:
            yield recorder
        except BaseException:
            # If the disk is full, the first error says so.
            with suppress(StorageError):
                recorder.finish()
            raise
        recorder.finish()
