"""Runs work on a Dask cluster whose workers have the same version of the product."""

import threading
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pickle import dumps, loads
from typing import Any, cast

from orchestrator import __version__
from orchestrator.errors import InputError
from orchestrator.pipeline.executors.local import LocalExecutor
from orchestrator.pipeline.executors.protocol import Emit, T, Work, WorkerLostError

CONNECT_SECONDS = 30


@dataclass
class _Listener:
    """Passes on one piece of work's messages, each once and in order, and from the start if it reruns."""

    emit: Emit
    attempt: str = ""
    heard: int = 0

    def hear(self, attempt: str, number: int, message: object) -> None:
        if attempt != self.attempt and number == 0:
            self.attempt, self.heard = attempt, 0
        if (attempt, number) == (self.attempt, self.heard):
            self.heard += 1
            self.emit(message)


class DaskExecutor:
    def __init__(self, address: str, preload: Sequence[str] = ()) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError('the Dask executor needs an extra: pip install ".[dask]"') from None
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"executor: no Dask scheduler answers at {address}: {error}") from None
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise
        self._preload = preload
        self._topic = f"netconfbench-{uuid.uuid4().hex}"
        self._lock = threading.Lock()
        self._listeners: dict[str, _Listener] = {}
        self._client.subscribe_topic(self._topic, self._on_event)

    def capacity(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def run(self, work: Work[T], emit: Emit) -> T:
        from distributed import KilledWorker

        key = f"trial-{uuid.uuid4().hex}"
        listener = self._listeners[key] = _Listener(emit)
        try:
            future = self._client.submit(_run_there, dumps(work), self._preload, self._topic, key, key=key)
            attempt, messages, result = future.result()
            future.release()
            # Events travel apart from results, so the last ones may not have come yet.
            with self._lock:
                for number, message in enumerate(messages):
                    listener.hear(attempt, number, message)
            return cast(T, result)
        except (KilledWorker, CancelledError, OSError) as error:
            raise WorkerLostError(f"the Dask cluster lost the work: {error}") from None
        finally:
            with self._lock:
                del self._listeners[key]

    def close(self) -> None:
        self._client.close()

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            versions = self._client.run(_version_there)
        except TimeoutError:
            raise InputError(
                "executor: the Dask cluster has no workers; start one with `dask worker`"
            ) from None
        except (ImportError, RuntimeError) as error:
            raise InputError(f"executor: install netconfbench on every Dask worker: {error}") from None
        for worker, version in versions.items():
            if version != __version__:
                raise InputError(
                    f"executor: {worker} has netconfbench {version}; install {__version__} there"
                )

    def _on_event(self, event: tuple[float, dict[str, Any]]) -> None:
        _, body = event
        with self._lock:
            if listener := self._listeners.get(body["key"]):
                listener.hear(body["attempt"], body["number"], loads(body["message"]))


def _version_there() -> str:
    return __version__


_starting = threading.Lock()
_local: LocalExecutor | None = None


def _run_there(work: bytes, preload: Sequence[str], topic: str, key: str) -> tuple[str, list[object], object]:
    """On a Dask worker. The work goes to local processes, which clear up even if that worker is killed."""
    from distributed import get_worker

    global _local
    with _starting:
        _local = _local or LocalExecutor(preload)
    worker, attempt = get_worker(), uuid.uuid4().hex
    messages: list[object] = []

    def emit(message: object) -> None:
        body = {"key": key, "attempt": attempt, "number": len(messages), "message": dumps(message)}
        messages.append(message)
        worker.log_event(topic, body)

    return attempt, messages, _local.run(loads(work), emit)
