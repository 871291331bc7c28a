"""Scores a stored run again, into a new folder, without asking any agent or model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from orchestrator.episode import diagnosis, events
from orchestrator.episode.conditions import Scoring
from orchestrator.episode.conduct import with_conduct
from orchestrator.episode.job import Completed, task_hash
from orchestrator.episode.judging import confirmed, judge_replay
from orchestrator.errors import InputError, LabError, NetConfBenchError
from orchestrator.lab import requirements
from orchestrator.lab.settings import LabSettings
from orchestrator.ladder.catalog import Source
from orchestrator.pipeline import ground_truth, manifest
from orchestrator.pipeline.executors.pool import Pool
from orchestrator.pipeline.executors.protocol import Emit
from orchestrator.pipeline.model import ExecutorSettings
from orchestrator.pipeline.progress import Progress
from orchestrator.pipeline.recorder import Recorder, about, recording
from orchestrator.pipeline.workers import open_pool
from orchestrator.results.folder import RunFolder
from orchestrator.results.model import Results, Trial
from orchestrator.results.stored import StoredRun
from orchestrator.task.document import validate
from orchestrator.task.model import Task


@dataclass(frozen=True)
class Options:
    replay: bool = False
    # Use the tasks as they are now, rather than as the run kept them.
    current_tasks: bool = False
    metrics: Sequence[str] = ()
    embedding_model: str | None = None
    jobs: int | None = None


def rescore(run: StoredRun, out: Path, options: Options) -> Results:
    trials, settings = run.results.trials, _scoring(run, options)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not empty; rescoring writes a new folder")
    entries = {name: _entry(run, name, options) for name in dict.fromkeys(trial.task for trial in trials)}
    samples = {_version(trial): trial for trial in trials if trial.scores}
    tasks = {key: _task(run, trial, entries[trial.task], options) for key, trial in samples.items()}
    diagnosis.require(settings)
    lab = LabSettings(clock="real" if run.results.manifest.lab.clock == "real" else "fast")
    if options.replay:
        requirements.require(lab)
    current = list(entries.values()) if options.current_tasks else []
    described = manifest.rescored(run.results.manifest, settings, current, lab if options.replay else None)
    with RunFolder(out) as folder:
        for entry in entries.values():
            ground_truth.keep(folder, entry)
        with (
            recording(folder, described, [t.key for t in trials]) as recorder,
            Progress({trial.key: 1 for trial in trials}) as bar,
        ):
            again = partial(_again, run, tasks, settings, recorder, bar)
            if options.replay:
                with open_pool(ExecutorSettings(), lab, jobs=options.jobs) as pool:
                    pool.each(lambda trial: again(trial, (pool, lab)), trials)
            else:
                for trial in trials:
                    again(trial, None)
        return folder.stored.results


def _version(trial: Trial) -> tuple[str, int, str]:
    # Between two attempts through `serve` or `mcp`, the task may have been edited.
    return trial.task, trial.seed, trial.task_hash


def _again(
    run: StoredRun,
    tasks: Mapping[tuple[str, int, str], Task],
    settings: Scoring,
    recorder: Recorder,
    progress: Progress,
    trial: Trial,
    replay_on: tuple[Pool, LabSettings] | None,
) -> None:
    artefacts = run.artefacts(trial)
    if trial.scores is None:
        recorder.folder.save(trial, artefacts)
    else:
        task = tasks[_version(trial)]
        completed = Completed(trial, artefacts.model_copy(update={"task": task.to_data()}))
        if replay_on:
            completed = _replayed(completed, task, *replay_on)
        trial = recorder.save(completed, task, settings)
    progress.ended(trial)


def _replayed(stored: Completed, task: Task, pool: Pool, lab: LabSettings) -> Completed:
    try:
        return pool.run(partial(_replay, stored, task, lab), **about(stored.trial))
    except NetConfBenchError as error:
        unscored = {"status": "error", "reason": f"replay: {error}", "scores": None, "solved": None}
        verdicts = dict.fromkeys(("testcases", "guards", "invariants", "timeline"), ())
        return Completed(stored.trial.model_copy(update={**unscored, **verdicts}), stored.artefacts)


def _replay(stored: Completed, task: Task, lab: LabSettings, _: Emit) -> Completed:
    """In a worker."""
    artefacts = stored.artefacts
    again = partial(judge_replay, task, lab, artefacts.changes)
    with events.sent_to(events.show_warning):
        judged = with_conduct(confirmed(again(), again), task, lab, artefacts.changes)
    # An edited task starts from other configs, so it cannot be expected to end with the same.
    if judged.initial == artefacts.initial and judged.final != artefacts.final:
        raise LabError("the recorded commands do not give the recorded configs")
    judged = judged.marked("retried", *(mark.text for mark in stored.trial.marks if mark.kind == "retried"))
    trial = Trial.model_validate({**dict(stored.trial), **judged.fields(), "task_hash": task_hash(task)})
    configs = {"initial": judged.initial, "final": judged.final}
    return Completed(trial, artefacts.model_copy(update=configs), judged.lab)


def _scoring(run: StoredRun, options: Options) -> Scoring:
    earlier = run.results.manifest
    model = options.embedding_model or earlier.embedding_model
    chosen = {"metrics": options.metrics or earlier.metrics, "embedding": model and {"model": model}}
    return validate({key: value for key, value in chosen.items() if value}, Scoring, "rescore")


def _entry(run: StoredRun, name: str, options: Options) -> Source:
    entry = ground_truth.kept(run, name)
    return ground_truth.current(entry) if options.current_tasks else entry


def _task(run: StoredRun, trial: Trial, entry: Source, options: Options) -> Task:
    stored = run.artefacts(trial)
    if not stored.task:
        raise InputError(f"{run.path} lacks the files of {trial.agent!r} on {trial.task!r}")
    if not options.current_tasks:
        return validate(stored.task, Task, f"{run.path}, the task {trial.task!r}")
    task = entry.at(trial.seed)
    if task_hash(task) != trial.task_hash and not options.replay:
        raise InputError(f"more than the solutions of {trial.task!r} has changed since the run; add --replay")
    return task
