"""The one way by which an agent changes its lab, whether it comes through the ANI, SSH or the shell."""

from collections.abc import Sequence
from itertools import count

from orchestrator.ani.clock import AgentClock
from orchestrator.ani.gate import Gate
from orchestrator.ani.journal import Journal
from orchestrator.ani.modes import EXEC, effect, mode
from orchestrator.errors import NetConfBenchError
from orchestrator.ios.execline import starts_configuring
from orchestrator.ios.reply import Reply
from orchestrator.lab.protocol import Lab


class RefusedError(NetConfBenchError):
    """The gate did not let a write through."""


class Writes:
    """Asks the gate, does the deed, and enters it in the journal, from which it can be replayed."""

    def __init__(self, lab: Lab, gate: Gate, clock: AgentClock, journal: Journal) -> None:
        self.lab = lab
        self.gate = gate
        self.journal = journal
        # Lines and files that may have changed the lab.
        self.count = 0
        self._clock = clock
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

    def wait(self, seconds: float) -> None:
        self.journal.note_action("wait", seconds=seconds)
        with self._clock.paused():
            self.lab.wait(seconds)

    def settle(self) -> bool:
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

    @property
    def prompt(self) -> str:
        return self._terminal.prompt

    def send(self, line: str) -> Reply:
        writes, prompt = self._writes, self.prompt
        does = effect(line, mode(prompt))
        # A closed device says so at `configure terminal`, where an engineer expects to hear it.
        if self._gated and (does == "writes" or starts_configuring(line)):
            writes.admit(self._device, [line])
        writes.count += does == "writes"
        # In a config mode even a look makes the lines so far take effect.
        if does != "reads" or mode(prompt) != EXEC:
            writes.journal.note_action("line", device=self._device, session=self._number, text=line)
        reply = self._terminal.send(line)
        if does == "reads":
            writes.journal.note_read(self._device, line, reply)
        else:
            writes.journal.note_write(self._device, prompt, line, reply)
        writes.journal.note_taken_back(self._device, reply)
        return reply

    def reconnect(self) -> None:
        self.close()
        self._terminal = self._writes.lab.terminal(self._device)

    def close(self) -> None:
        self._writes.journal.note_action("close", session=self._number)
        self._terminal.close()
