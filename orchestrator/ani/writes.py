"""Whether a write may go ahead, and how its lines are typed."""

import re
from collections.abc import Callable, Sequence

from orchestrator.ani.approval import Approval, Approver, question
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal
from orchestrator.ani.modes import EXEC, TEXT, abbreviates, mode, only_moves
from orchestrator.ani.operations import Json
from orchestrator.ios import guard
from orchestrator.ios.execline import starts_configuring, without_do
from orchestrator.ios.reply import Failure, Reply, Terminal
from orchestrator.task.model import Topology

# A real terminal edits the line on these, so the device would run what nobody approved.
# Byte 3 is a common banner delimiter.
_CONTROL = re.compile(r"[\x00-\x02\x04-\x08\x0b\x0c\x0e-\x1f\x7f]")


def lines_of(command: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", command.rstrip("\r\n"))


def failed(command: str, error: Failure, message: str) -> Json:
    return {"command": command, "status": "error", "error": error, "message": message}


def reads_only(line: str) -> bool:
    line = without_do(line) or line
    # Alone, `sh` is `shutdown`.
    return len(line.split()) > 1 and guard.refusal(line) is None


class Gate:
    def __init__(
        self,
        topology: Topology,
        approval: Approval,
        approver: Approver,
        subject: str,
        clock: AgentClock,
        journal: Journal,
    ) -> None:
        self._topology = topology
        self._approval = approval
        self._approver = approver
        self._subject = subject
        self._clock = clock
        self._journal = journal

    def refusal(self, device: str, lines: Sequence[str]) -> str | None:
        """Why the lines may not be sent. They stand or fall together, since each depends on those before."""
        if any(_CONTROL.search(line) for line in lines):
            return "a command holds a control character"
        if self._topology.is_closed(device):
            return (
                f"the {self._topology.kind(device)} {device} is not yours to configure; it can only be read"
            )
        writes = (line for line in lines if not only_moves(line) and not reads_only(line))
        held = [line for line in writes if self._approval.holds(line)]
        if not held:
            return None
        answer = None
        if self._approval.asks:
            with self._clock.paused():
                answer = self._approver(question(self._subject, device, lines, held))
        decision = {True: "approved", False: "denied", None: "refused: unattended"}[answer]
        self._journal.write("approval", text=decision, params={"device": device, "commands": held})
        why = "it was denied" if answer is False else "nobody is there to give it"
        return None if answer else f"nothing was applied: `{held[0].strip()}` needs approval, and {why}"


class Paste:
    """Types one call's commands into a fresh session, starting in global configuration mode."""

    def __init__(self, device: str, connect: Callable[[str], Terminal], journal: Journal) -> None:
        self._device = device
        self._connect = connect
        self._journal = journal
        self._terminal = connect(device)
        self._commands = 0
        # For each line that the terminal has been sent, the place of its command.
        self._places: list[int] = []
        # Why the command at a place was refused, once it came to take effect.
        self.taken_back: dict[int, str] = {}
        self._type("configure terminal")

    def send(self, command: str) -> Json:
        self._commands += 1
        replies = [self._send_line(line) for line in lines_of(command)]
        for reply in replies:
            if reply.error:
                return failed(command, reply.error, reply.output.strip("\r\n"))
        output = "\n".join(text for reply in replies if (text := reply.output.strip("\r\n")))
        return {"command": command, "status": "success"} | ({"output": output} if output else {})

    def finish(self) -> bool:
        """Take the default answer to what the device still asks. False if it awaits text even then."""
        for _ in range(3):
            if mode(self._terminal.prompt) == TEXT:
                self._send_line("")
        if mode(self._terminal.prompt) not in (EXEC, TEXT):
            self._send_line("end")
        return mode(self._terminal.prompt) != TEXT

    def close(self) -> None:
        self._terminal.close()

    def _send_line(self, line: str) -> Reply:
        prompt = self._terminal.prompt
        if mode(prompt) not in (EXEC, TEXT):
            if abbreviates(line, "enable", 2):
                return Reply("", prompt)
            if starts_configuring(line):
                self._send_line("end")
                return Reply("", self._type("configure terminal").prompt)
        reply = self._type(line)
        self._journal.note_write(self._device, prompt, line, reply)
        if reply.closed:
            self._terminal.close()
            self._terminal, self._places = self._connect(self._device), []
        return reply

    def _type(self, line: str) -> Reply:
        self._places.append(self._commands - 1)
        reply = self._terminal.send(line)
        self.taken_back |= {self._places[number]: message for number, _, message in reply.taken_back}
        return reply
