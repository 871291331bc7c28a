"""The embedded lab, as the process that opened it sees it."""

import functools
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from orchestrator.errors import LabError
from orchestrator.lab import layout
from orchestrator.lab.embedded import library, machine
from orchestrator.lab.embedded.sandbox import Sandbox
from orchestrator.lab.protocol import LabDescription, Restart
from orchestrator.lab.served import ServedLab
from orchestrator.lab.settling import CAP_SECONDS
from orchestrator.rpc.client import Client
from orchestrator.rpc.messages import INTERNAL_ERROR, RpcError
from orchestrator.task.model import Link, Task

# Settling on the real clock is the longest request.
_PATIENCE_SECONDS = 1.5 * CAP_SECONDS


class EmbeddedLab(ServedLab):
    relays_frames = False

    def __init__(self, task: Task, configs: Mapping[str, str], *, fast: bool) -> None:
        super().__init__(task.topology)
        self._library = _clock_library() if fast else None
        self._numbers = {node: number for number, node in enumerate(task.topology.nodes)}
        self._closed = False
        self._sandbox = Sandbox()
        self._client = Client(self._sandbox.connect, _PATIENCE_SECONDS)
        try:
            self._boot(task, configs)
        except BaseException:
            self.close()
            raise

    def _boot(self, task: Task, configs: Mapping[str, str]) -> None:
        nodes = [
            {
                "name": node,
                "kind": task.topology.kind(node),
                "ports": layout.ports(task, node),
                "config": configs.get(node, ""),
            }
            for node in task.topology.nodes
        ]
        links = [
            [(self._numbers[end.node], end.interface) for end in link.ends] for link in task.topology.links
        ]
        self._request("boot", nodes=nodes, links=links, library=self._library and str(self._library))

    def now(self) -> float:
        return float(self._request("now"))

    def describe(self) -> LabDescription:
        return LabDescription(
            "embedded", "fast" if self._library else "real", machine.frr_version(), os.uname().release
        )

    def close(self) -> None:
        self._closed = True
        self._client.close()
        self._sandbox.close()

    def _call(self, device: str, method: str, params: dict[str, Any]) -> Any:
        return self._request("call", node=self._numbers[device], method=method, params=params)

    def _check(self) -> list[Restart]:
        return [Restart(*each) for each in self._request("check")]

    def _set_link(self, link: Link, up: bool) -> None:
        self._request("set_link", link=self._topology.links.index(link), up=up)

    def _settle(self) -> bool:
        return bool(self._request("settle"))

    def _wait(self, seconds: float) -> None:
        while seconds > 0:
            self._request("wait", seconds=min(seconds, CAP_SECONDS))
            seconds -= CAP_SECONDS

    def _request(self, name: str, /, **params: Any) -> Any:
        try:
            return self._client.call(name, **params)
        except RpcError as error:
            failure = LabError(error.message)
            if error.code == INTERNAL_ERROR:
                failure.add_note(self._sandbox.log())
            raise failure from None
        except TimeoutError:
            raise LabError(f"the lab gave no answer in {_PATIENCE_SECONDS:.0f} seconds") from None
        except OSError as error:
            if self._closed:
                raise LabError("the lab is closed") from None
            last_words = self._sandbox.log().rpartition("\n")[2]
            raise LabError(f"the lab's process has died: {last_words or error}") from None


@functools.cache
def _clock_library() -> Path | None:
    found = library.find()
    if not found:
        logging.getLogger(__name__).warning(
            "the fast clock is not built, so labs use the real one and take minutes to settle; %s",
            library.CURE,
        )
    return found
