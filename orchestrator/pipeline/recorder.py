"""Writes a run into its folder as it goes. Only the orchestrator does, so workers need no shared disk."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import structlog

from orchestrator.episode import events
from orchestrator.episode.conditions import Scoring
from orchestrator.episode.diagnosis import diagnose
from orchestrator.episode.job import Completed
from orchestrator.pipeline.executors.protocol import Emit
from orchestrator.pipeline.manifest import with_lab
from orchestrator.results.files import StorageError, file_name
from orchestrator.results.folder import RunFolder, TranscriptLog
from orchestrator.results.model import Entry, Manifest, Trial, TrialKey
from orchestrator.results.report import write_report
from orchestrator.task.model import Task

REPORT = "report.html"

log = structlog.get_logger()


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
        self._manifest = manifest
        # The trials that were scored before.
        self.done = folder.plan(manifest, keys)

    def listen(self, key: TrialKey) -> Emit:
        """Begin an attempt at a trial, and take its events and transcript."""
        transcript = TranscriptLog(self.folder.begin(key))

        def hear(message: object) -> None:
            if isinstance(message, Entry):
                transcript.append(message)
            elif isinstance(message, dict):
                self.events({"run": self.id, **about(key), **message})

        return hear

    def save(self, completed: Completed, task: Task, scoring: Scoring) -> Trial:
        trial = completed.trial
        try:
            trial = diagnose(trial, completed.artefacts, task, scoring)
        except Exception as error:
            # The testcase score stands, and it may have cost money. `rescore` can add the others.
            log.exception("no diagnostic scores", cause=repr(error), **about(trial))
            trial = diagnose(trial, completed.artefacts, task, Scoring(metrics=("testcase",)))
        self._note_lab(completed)
        self.folder.save(trial, completed.artefacts)
        if trial.status == "error":
            log.error(trial.reason, **about(trial))
        score = trial.scores.testcase if trial.scores else None
        log.info("trial ended", status=trial.status, testcase=score, stages=trial.stages, **about(trial))
        return trial

    def _note_lab(self, completed: Completed) -> None:
        with self._lock:
            if completed.lab and not self._lab_known:
                self._lab_known = True
                self.folder.plan(with_lab(self._manifest, completed.lab), (), partial=True)


@contextmanager
def recording(folder: RunFolder, manifest: Manifest, keys: Sequence[TrialKey]) -> Iterator[Recorder]:
    """However the block ends, results.json and the report show the trials saved so far."""
    recorder = Recorder(folder, manifest, keys)
    with events.sent_to(recorder.events, run=recorder.id):
        log.info("run started", trials=len(keys), done=len(recorder.done))
        try:
            yield recorder
        except BaseException:
            # If the disk is full, the first error says so.
            with suppress(StorageError):
                _finish(folder)
            raise
        _finish(folder)


def _finish(folder: RunFolder) -> None:
    run = folder.finish()
    write_report(run, folder.path / REPORT)
    log.info("run ended", pending=run.results.pending)
