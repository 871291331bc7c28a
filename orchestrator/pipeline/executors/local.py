"""Runs work in processes on this machine, one piece at a time in each."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, cast

from orchestrator.pipeline.executors.protocol import Emit, T, Work, WorkerLostError


class LocalExecutor:
    def __init__(self, preload: Sequence[str] = ()) -> None:
        """`preload` names the modules to import once for all workers."""
        self._preload = preload
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._closed = False
        self._start_supervisor()

    def capacity(self) -> int:
        # A trial spends about half of its time waiting on timers and measurements.
        return 2 * len(os.sched_getaffinity(0))

    def run(self, work: Work[T], emit: Emit) -> T:
        worker = self._take_worker()
        try:
            kind, value = _exchange(worker, work)
            while kind == "message":
                emit(value)
                kind, value = _exchange(worker)
        except BaseException:
            worker.close()
            raise
        self._give_back(worker)
        if kind == "error":
            raise value
        return cast(T, value)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            # Unlike the closing of its socket, this reaches a supervisor that is still importing.
            self._supervisor.terminate()
            while self._idle:
                self._idle.pop().close()
            self._control.close()
        self._supervisor.wait()

    def _start_supervisor(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._supervisor = subprocess.Popen(
                # -P: a file in the user's folder must not stand in for one of our modules.
                [
                    sys.executable,
                    "-P",
                    "-m",
                    f"{__package__}.supervisor",
                    str(theirs.fileno()),
                    *self._preload,
                ],
                stdin=subprocess.DEVNULL,
                # What libraries print is no part of our output.
                stdout=2,
                pass_fds=[theirs.fileno()],
                # Ctrl-C goes to the orchestrator alone, which stops the rest in order.
                start_new_session=True,
            )

    def _take_worker(self) -> Connection:
        with self._lock:
            if self._closed:
                raise WorkerLostError("the run was stopped")
            while self._idle:
                worker = self._idle.pop()
                # An idle worker says nothing, so one that can be read has died.
                if not worker.poll():
                    return worker
                worker.close()
            ours, theirs = Pipe()
            with theirs:
                try:
                    socket.send_fds(self._control, [b"w"], [theirs.fileno()])
                except ConnectionError:
                    self._control.close()
                    self._supervisor.wait()
                    self._start_supervisor()
                    socket.send_fds(self._control, [b"w"], [theirs.fileno()])
            return ours

    def _give_back(self, worker: Connection) -> None:
        with self._lock:
            if self._closed:
                worker.close()
            else:
                self._idle.append(worker)


def _exchange(worker: Connection, work: Work[T] | None = None) -> Any:
    try:
        if work:
            worker.send(work)
        return worker.recv()
    except (EOFError, OSError):
        raise WorkerLostError("the worker process died") from None
