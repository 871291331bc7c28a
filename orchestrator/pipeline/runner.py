"""Runs a plan's trials into a run folder, or those of them that it does not hold yet."""

import threading
from collections.abc import Sequence
from functools import partial

import structlog

from orchestrator.episode.environment import IDLING, warn_of_dropped_lines
from orchestrator.episode.job import Completed
from orchestrator.pipeline import ground_truth
from orchestrator.pipeline.executors.pool import Pool
from orchestrator.pipeline.executors.protocol import WorkerLostError
from orchestrator.pipeline.manifest import describe_run
from orchestrator.pipeline.plan import Plan, Planned
from orchestrator.pipeline.progress import Progress
from orchestrator.pipeline.recorder import Recorder, about, recording
from orchestrator.pipeline.trial import run_in_worker
from orchestrator.results.folder import RunFolder

log = structlog.get_logger()


def execute(plan: Plan, folder: RunFolder, pool: Pool) -> None:
    plan = plan.with_entries([ground_truth.keep(folder, entry) for entry in plan.entries])
    pipeline, earlier = plan.source.pipeline, folder.stored.plan()
    keys = plan.keys(earlier.trials if earlier else ())
    with recording(folder, describe_run(plan, keys), keys) as recorder:
        due = [planned for planned in plan.trials if planned.job.key not in recorder.done]
        _warn(due)
        # However many trials wait on their models, only so many labs boot at once.
        booting = threading.Semaphore(pool.capacity)
        total = len(plan.trials)
        with Progress(total, total - len(due), bar=not pipeline.approval.asks) as progress:

            def complete(planned: Planned) -> None:
                completed = _attempt(planned, recorder, pool, booting)
                progress.ended(recorder.save(completed, planned.job.task, pipeline))

            pool.each(complete, due)


def _attempt(planned: Planned, recorder: Recorder, pool: Pool, booting: threading.Semaphore) -> Completed:
    job = planned.job
    if planned.skip:
        return Completed(job.blank("skipped", planned.skip))
    booting.acquire()
    booted, hear = False, None

    def listen(message: object) -> None:
        nonlocal booted, hear
        stage = message.get("stage") if isinstance(message, dict) else None
        # The first stage comes again if a lost worker's trial is rerun.
        if hear is None or stage == "assignment":
            hear = recorder.listen(job.key)
        idling = isinstance(message, dict) and message.get("event") == IDLING
        if (idling or stage == "execution") and not booted:
            booted = True
            booting.release()
        hear(message)

    try:
        return pool.run(partial(run_in_worker, job, planned.contestant), listen, **about(job.key))
    except WorkerLostError as error:
        return Completed(job.blank("error", str(error)))
    finally:
        if not booted:
            booting.release()


def _warn(due: Sequence[Planned]) -> None:
    for task, reason in dict.fromkeys((each.job.key.task, each.skip) for each in due if each.skip):
        log.warning(f"skipped: {reason}", task=task)
    for entry in {each.job.key.task: each.job.entry for each in due if not each.skip}.values():
        warn_of_dropped_lines(entry)
