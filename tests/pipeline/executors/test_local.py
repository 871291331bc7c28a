import json
import queue
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest

from orchestrator.errors import LabError
from orchestrator.pipeline.executors.local import LocalExecutor
from orchestrator.pipeline.executors.protocol import WorkerLostError
from tests.pipeline import work
from tests.pipeline.support import all_end, eventually
from tests.support import ROOT


@pytest.fixture
def executor(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with closing(LocalExecutor()) as executor:
        yield executor


def test_messages_come_in_order_and_the_worker_is_used_again(executor):
    heard = []
    assert executor.run(work.count, heard.append) == executor.run(work.count, heard.append)
    assert heard == [0, 1, 2, 0, 1, 2]


def test_errors_keep_their_kind_and_bugs_their_traceback(executor):
    with pytest.raises(LabError, match="zebra died"):
        executor.run(work.fail, print)
    with pytest.raises(RuntimeError, match=r"(?s)in crash.*a bug"):
        executor.run(work.crash, print)


def test_a_dead_worker_is_reported_and_replaced(executor):
    with pytest.raises(WorkerLostError):
        executor.run(work.die, print)
    assert executor.run(work.count, print)


def test_a_worker_or_supervisor_that_dies_while_idle_costs_no_work(executor):
    worker = psutil.Process(executor.run(work.count, print))
    doomed = [worker.parent(), worker]
    for process in doomed:
        process.kill()
    all_end(doomed)
    assert executor.run(work.count, print) != worker.pid


def test_thirty_two_wait_at_once(executor, tmp_path):
    meet = partial(work.meet, tmp_path, 32)
    with ThreadPoolExecutor(32) as threads:
        assert list(threads.map(lambda _: executor.run(meet, print), range(32))) == [32] * 32


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_a_worker_leaves_nothing(executor, ending):
    said = queue.Queue()
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(executor.run, work.litter, said.put)
        *pids, folder = said.get(timeout=120)
        worker, child = map(psutil.Process, pids)
        executor.close() if ending == "close" else worker.kill()
        assert isinstance(running.exception(), WorkerLostError)
    all_end([worker, child])
    eventually(lambda: not Path(folder).parent.exists(), "the removal of the worker's files")


def test_workers_die_with_the_orchestrator():
    script = """
import json
from orchestrator.pipeline.executors.local import LocalExecutor
from tests.pipeline import work
LocalExecutor().run(work.litter, lambda said: print(json.dumps(said), flush=True))
"""
    arguments = ["env", f"PYTHONPATH={ROOT}", sys.executable, "-c", script]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as orchestrator:
        *_, folder = json.loads(orchestrator.stdout.readline())
        family = psutil.Process(orchestrator.pid).children(recursive=True)
        orchestrator.kill()
    assert len(family) == 3
    all_end(family)
    assert not Path(folder).parent.exists()
