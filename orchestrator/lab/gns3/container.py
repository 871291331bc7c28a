"""A node that runs our image, as the lab sees it: requests and replies over its console."""

import contextlib
import itertools
import json
import threading
import time
from collections.abc import Collection
from concurrent.futures import Future
from typing import Any

from orchestrator.errors import LabError
from orchestrator.lab.gns3.inside.console import REPLY, REQUEST
from orchestrator.lab.gns3.line import Line
from orchestrator.lab.settling import Sample
from orchestrator.rpc.messages import encode

_PATIENCE_SECONDS = 300
_GREETING_SECONDS = 0.25


class Container:
    def __init__(self, name: str, line: Line) -> None:
        self.shut: Collection[str] = ()
        self.has_failed = False
        self._name, self._line = name, line
        self._numbers = itertools.count()
        self._writing = threading.Lock()
        self._waiting: dict[int, Future[Any]] = {}
        self._last_words = b""
        self._fault = ""
        threading.Thread(target=self._listen, name="console", daemon=True).start()

    def greet(self) -> tuple[str, str]:
        """Wait for the node's program, which loses early requests. Returns the versions of FRR and Linux."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        answer: Future[Any] = Future()
        while time.monotonic() < give_up:
            self._send(answer, "versions", {})
            with contextlib.suppress(TimeoutError):
                frr, kernel = answer.result(_GREETING_SECONDS)
                return frr, kernel
        raise LabError(f"{self._name} did not start in {_PATIENCE_SECONDS} seconds")

    def call(self, method: str, params: dict[str, Any]) -> Any:
        return self._request("call", method=method, params=params)

    def sample(self) -> Sample:
        return Sample(**self._request("sample"))

    def set_carrier(self, interface: str, present: bool) -> None:
        self._request("set_carrier", interface=interface, present=present)

    def set_forwarding(self, interface: str, forwarding: bool) -> None:
        self._request("set_forwarding", interface=interface, forwarding=forwarding)

    def check(self) -> None:
        self._request("versions")

    def close(self) -> None:
        self._fault = "the lab is closed"
        self._line.close()

    def _request(self, name: str, /, **params: Any) -> Any:
        answer: Future[Any] = Future()
        self._send(answer, name, params)
        try:
            return answer.result(_PATIENCE_SECONDS)
        except TimeoutError:
            raise LabError(f"{self._name} gave no answer in {_PATIENCE_SECONDS} seconds") from None

    def _send(self, answer: Future[Any], method: str, params: dict[str, Any]) -> None:
        number = next(self._numbers)
        request = encode({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        # In this order, a request is either refused here or failed by the listener as it ends.
        self._waiting[number] = answer
        if self._fault:
            raise LabError(self._fault)
        with self._writing, contextlib.suppress(OSError):
            self._line.write(REQUEST + request)

    def _listen(self) -> None:
        pending = bytearray()
        try:
            while True:
                pending += (received := self._line.read(None))
                if b"\n" in received:
                    *lines, pending = pending.split(b"\n")
                    for line in lines:
                        self._take(bytes(line))
        except (OSError, ValueError) as error:
            words = self._last_words.decode(errors="replace")
            self._fault = self._fault or f"{self._name} is lost: {words or error}"
        for answer in list(self._waiting.values()):
            if not answer.done():
                answer.set_exception(LabError(self._fault))

    def _take(self, line: bytes) -> None:
        _, is_reply, text = line.partition(REPLY)
        if not is_reply:
            self._last_words = line.strip() if b"Error" in line else self._last_words
            return
        reply = json.loads(text)
        answer = self._waiting.pop(reply["id"], None)
        if answer is None or answer.done():
            return
        if "error" in reply:
            self.has_failed = True
            answer.set_exception(LabError(reply["error"]["message"]))
        else:
            result, self.shut = reply["result"]
            answer.set_result(result)
