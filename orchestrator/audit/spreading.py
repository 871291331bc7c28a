"""Spreads audits over the cores. Choosing packets is Python's work, so threads alone would fill only one."""

import contextlib
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

from orchestrator.audit.checks import Result, audit
from orchestrator.task.model import Task


@contextlib.contextmanager
def audit_each(
    tasks: Sequence[Task], checks: Sequence[str], labs: int | None = None
) -> Iterator[Iterator[list[Result]]]:
    """The results, in the order of the tasks, with at most `labs` experiments at a time."""
    cores = len(os.sched_getaffinity(0))
    labs = labs or 2 * cores
    processes = min(len(tasks), cores, labs)
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"))
    try:
        yield pool.map(partial(_audit, checks, labs // processes), tasks)
    finally:
        pool.shutdown(cancel_futures=True)


def _audit(checks: Sequence[str], labs: int, task: Task) -> list[Result]:
    pool = ThreadPoolExecutor(labs)
    try:
        return audit(task, pool, checks)
    finally:
        # After Ctrl-C, only the experiments in progress are waited for.
        pool.shutdown(cancel_futures=True)
