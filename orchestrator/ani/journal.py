"""What the agent did: the transcript, and the lines that devices took or refused."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from orchestrator.ani.modes import EXEC, TEXT, effect, mode
from orchestrator.ani.operations import Json
from orchestrator.ios.reply import Reply

# Takes one transcript entry, in the shape of `results.model.Entry`.
Sink = Callable[[Json], None]

_MAX_DEPTH = 20


@dataclass(frozen=True)
class Rejected:
    device: str
    text: str
    message: str


class Journal:
    def __init__(self, sink: Sink | None) -> None:
        self._sink = sink
        self._started = time.monotonic()
        self._lock = threading.Lock()
        # The lines that each device took, such that one update-cfg call would replay them.
        self.applied: dict[str, list[str]] = {}
        # All that could change the lab, in order and in the shape of `results.model.Action`.
        self.actions: list[Json] = []
        # How many requests the agent has made.
        self.step = 0
        # By device, the action that will end the write which it is in the middle of. The oldest is first.
        self.open_writes: dict[str, Json] = {}
        # In the shape of `results.model.Declined`.
        self.declined: Json | None = None
        self._modes: dict[str, str] = {}
        self._unfinished: dict[str, tuple[str, list[str]]] = {}
        self.unsupported: list[Rejected] = []
        self.invalid: list[Rejected] = []

    def write(self, kind: str, **fields: Any) -> None:
        if self._sink:
            with self._lock:
                self._sink(plain({"kind": kind, "at": self._now(), **fields}))

    def note_action(self, kind: str, **fields: Any) -> None:
        self.actions.append(plain({"kind": kind, **fields}))

    def note_change(self, device: str) -> Json:
        self.open_writes.pop(device, None)
        self.open_writes[device] = {"kind": "write", "device": device, "step": self.step, "at": self._now()}
        return self.open_writes[device]

    def end_write(self, device: str) -> bool:
        """False if the device was not in the middle of one."""
        if action := self.open_writes.pop(device, None):
            self.actions.append(action)
        return bool(action)

    def history(self) -> list[Json]:
        """The actions, were the agent to stop now: lines that it has left open take effect too."""
        return [*self.actions, *self.open_writes.values()]

    def note_read(self, device: str, line: str, reply: Reply) -> None:
        # A `show` that we lack changes no outcome, so it must not excuse a failed trial.
        if reply.error != "unsupported":
            self._note_failure(device, line, reply)

    def note_write(self, device: str, prompt: str, line: str, reply: Reply) -> None:
        """`prompt` is the one that the line was typed at."""
        self._note_failure(device, line, reply)
        before, after = mode(prompt), mode(reply.prompt)
        typed: list[str] = []
        # A banner or a question counts only once it is complete.
        if before == TEXT:
            before, typed = self._unfinished.pop(device, (EXEC, []))
        typed.append(line)
        if after == TEXT:
            self._unfinished[device] = before, typed
            return
        if reply.error or reply.closed or (before == EXEC) != (after == EXEC):
            return
        if before == after and typed == [line] and effect(line, before) == "moves":
            return
        lines = self.applied.setdefault(device, [])
        left_in = self._modes.get(device, "config")
        if left_in != before:
            lines += [] if left_in == EXEC else ["end"]
            lines += [] if before == EXEC else ["configure terminal"]
        lines += typed
        self._modes[device] = after

    def note_taken_back(self, device: str, reply: Reply) -> None:
        for _, earlier, message in reply.taken_back:
            self.unsupported.append(Rejected(device, earlier.strip(), message))
            lines = self.applied.get(device, [])
            if earlier in lines:
                del lines[-1 - lines[::-1].index(earlier)]

    def _now(self) -> float:
        return round(time.monotonic() - self._started, 3)

    def _note_failure(self, device: str, line: str, reply: Reply) -> None:
        if reply.error in ("unsupported", "syntax"):
            kept = self.unsupported if reply.error == "unsupported" else self.invalid
            kept.append(Rejected(device, line.strip(), reply.output.strip().rpartition("\n")[2]))


def plain(value: Any, depth: int = 0) -> Any:
    """A copy that any JSON writer can store: no half characters, no NaN, no endless nesting."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, dict | list | tuple) and depth >= _MAX_DEPTH:
        return "..."
    if isinstance(value, dict):
        return {plain(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    return value
