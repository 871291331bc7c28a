"""The process that imports the heavy modules once, forks workers, and clears up after them.

It is apart from the orchestrator so that it outlives a `kill -9` of either side, and because a process
without threads can fork safely.
"""

import contextlib
import gc
import importlib
import multiprocessing
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Literal

from orchestrator.errors import NetConfBenchError

Reply = Literal["message", "result", "error"]

# How long a worker gets to remove its lab and its agent's container before it is killed.
GRACE_SECONDS = 10.0


def main(control: socket.socket, modules: list[str]) -> None:
    """Fork a worker for each connection that arrives on `control`, until that closes."""
    signal.signal(signal.SIGTERM, _leave)
    for module in modules:
        importlib.import_module(module)
    # Keeps the collector from writing to pages that the workers share.
    gc.freeze()
    workers: dict[BaseProcess, Path] = {}
    try:
        while True:
            ready = wait([control, *(worker.sentinel for worker in workers)])
            for worker in [worker for worker in workers if worker.sentinel in ready]:
                _clear(worker, workers.pop(worker))
            if control in ready and not _fork(control, workers):
                return
    finally:
        _stay()
        _stop(workers)


def _leave(*_: object) -> None:
    _stay()
    raise SystemExit


def _stay() -> None:
    """A further signal must not cut the clearing up short."""
    signal.signal(signal.SIGTERM, lambda *_: None)


def _fork(control: socket.socket, workers: dict[BaseProcess, Path]) -> bool:
    _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
    if not descriptors:
        return False
    os.set_inheritable(descriptors[0], False)
    scratch = Path(tempfile.mkdtemp(prefix="ncb-"))
    with Connection(descriptors[0]) as connection:
        worker = multiprocessing.get_context("fork").Process(
            target=_work, args=(control, connection, scratch)
        )
        worker.start()
    workers[worker] = scratch
    return True


def _stop(workers: dict[BaseProcess, Path]) -> None:
    for worker in workers:
        worker.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for worker, scratch in workers.items():
        wait([worker.sentinel], max(0, deadline - time.monotonic()))
        _clear(worker, scratch)


def _clear(worker: BaseProcess, scratch: Path) -> None:
    assert worker.pid
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, signal.SIGKILL)
    worker.kill()
    worker.join()
    worker.close()
    shutil.rmtree(scratch, ignore_errors=True)


def _work(control: socket.socket, connection: Connection, scratch: Path) -> None:
    control.close()
    os.setpgid(0, 0)
    # Every temporary file of the worker and its children goes where the supervisor will remove it.
    os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sending = threading.Lock()

    def send(kind: Reply, value: object) -> None:
        # If the orchestrator has gone, the supervisor is about to say so.
        with sending, contextlib.suppress(OSError):
            connection.send((kind, value))

    try:
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                work = connection.recv()
                try:
                    send("result", work(lambda message: send("message", message)))
                except NetConfBenchError as error:
                    send("error", error)
                except Exception:
                    send("error", RuntimeError(traceback.format_exc()))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
