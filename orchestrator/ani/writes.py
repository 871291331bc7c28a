"""The one way by which an agent changes its lab, whether it comes through the ANI, SSH or the shell.

It also says where one write ends and the next begins. Invariants and events go by that.
"""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import count

from orchestrator.ani.clock import AgentClock
from orchestrator.ani.gate import Gate
from orchestrator.ani.journal import Journal
from orchestrator.ani.modes import EXEC, TEXT, acts_at_once, effect, mode, only_stores
from orchestrator.ani.operations import Json
from orchestrator.errors import NetConfBenchError
from orchestrator.ios.execline import starts_configuring, without_do
from orchestrator.ios.reply import Reply
from orchestrator.lab.protocol import Lab

# Is told how many writes have been made, and says whether it did anything to the lab.
AfterWrite = Callable[[int], bool]


class RefusedError(NetConfBenchError):
    """The gate did not let a write through."""


class Writes:
    """Asks the gate, does the deed, and enters it in the journal, from which it can be replayed."""

    def __init__(
        self, lab: Lab, gate: Gate, clock: AgentClock, journal: Journal, after_write: AfterWrite
    ) -> None:
        self.lab = lab
        self.gate = gate
        self.journal = journal
        # Lines and files that may have changed the lab.
        self.count = 0
        # The last change of each session that has closed. Any thread may close one, so its write ends later.
        self.left: deque[Json] = deque()
        self._clock = clock
        self._after_write = after_write
        self._made = 0
        self._settled_at = 0
        self._numbers = count(1)

    def session(self, device: str, cleared: Sequence[str] | None = None) -> "Session":
        """Lines that are `cleared` pass the gate together and now. Without them, each does as it comes."""
        if cleared is not None:
            self.admit(device, cleared)
        return Session(self, device, next(self._numbers), gated=cleared is None)

    def admit(self, device: str, lines: Sequence[str]) -> None:
        if refusal := self.gate.refusal(device, lines):
            raise RefusedError(refusal)

    def put_file(self, device: str, name: str, content: bytes) -> None:
        self.admit(device, [])
        self.lab.put_file(device, name, content)
        self.count += 1
        self.journal.note_action("file", device=device, name=name, text=content.decode("latin-1"))

    def end(self, device: str) -> None:
        """What the device has been given since its last write, if anything, is one write."""
        if not self.journal.end_write(device):
            return
        self._made += 1
        with self._clock.paused():
            has_settled = self._after_write(self._made)
        if has_settled:
            self._end_all()

    def end_those_left(self) -> None:
        """Hanging up is as good as `end`, so such a write comes before whatever is entered next."""
        while self.left:
            change = self.left.popleft()
            if self.journal.open_writes.get(change["device"]) is change:
                self.end(change["device"])

    def _end_all(self) -> None:
        """Lines that await their `end` take effect as soon as lab time passes."""
        for device in list(self.journal.open_writes):
            self.end(device)

    def wait(self, seconds: float) -> None:
        self._end_all()
        self.journal.note_action("wait", seconds=seconds)
        with self._clock.paused():
            self.lab.wait(seconds)

    def settle(self) -> bool:
        self._end_all()
        self.journal.note_action("settle")
        self._settled_at = self.count
        with self._clock.paused():
            return self.lab.settle()

    def catch_up(self) -> None:
        """Settle, if anything was written since the lab last did."""
        if self._settled_at != self.count:
            self.settle()


class Session:
    """A Terminal. `send` raises RefusedError for a line that the gate stops."""

    def __init__(self, writes: Writes, device: str, number: int, *, gated: bool) -> None:
        self._writes, self._device, self._number, self._gated = writes, device, number, gated
        self._terminal = writes.lab.terminal(device)
        # Whether the last line was an exec command, or an answer to one's question.
        self._in_exec = False
        # Whether that command only saves, copies or deletes a file.
        self._stores = False
        self._change: Json | None = None

    @property
    def prompt(self) -> str:
        return self._terminal.prompt

    def send(self, line: str) -> Reply:
        writes, prompt = self._writes, self.prompt
        writes.end_those_left()
        before = mode(prompt)
        does = effect(line, before)
        # A closed device says so at `configure terminal`, where an engineer expects to hear it.
        if self._gated and (does == "writes" or starts_configuring(line)):
            writes.admit(self._device, [line])
        if before != TEXT:
            self._in_exec = before == EXEC or without_do(line) is not None
            if self._in_exec and (does != "moves" or before != EXEC):
                writes.end(self._device)
        # A vendor's router asks where to save. Any answer but the default could name the running config.
        if before != TEXT or line.strip():
            self._stores = before != TEXT and self._in_exec and only_stores(line)
        writes.count += does == "writes"
        # In a config mode even a look makes the lines so far take effect.
        if does != "reads" or before != EXEC:
            writes.journal.note_action("line", device=self._device, session=self._number, text=line)
        reply = self._terminal.send(line)
        if does == "reads":
            writes.journal.note_read(self._device, line, reply)
        else:
            writes.journal.note_write(self._device, prompt, line, reply)
        writes.journal.note_taken_back(self._device, reply)
        if does == "writes" and not self._stores:
            self._change = writes.journal.note_change(self._device)
        if self._takes_effect(line, before, reply) and (does == "writes" or before != EXEC):
            writes.end(self._device)
        return reply

    def _takes_effect(self, line: str, before: str, reply: Reply) -> bool:
        after = mode(reply.prompt)
        if reply.closed or after == EXEC:
            return True
        return after != TEXT and (self._in_exec or (before != TEXT and acts_at_once(line)))

    def reconnect(self) -> None:
        self.close()
        self._terminal = self._writes.lab.terminal(self._device)

    def close(self) -> None:
        self._writes.journal.note_action("close", session=self._number)
        if self._change:
            self._writes.left.append(self._change)
        self._terminal.close()
