"""Whether a write may go ahead."""

import re
from collections.abc import Sequence

from orchestrator.ani.approval import Approval, Approver, question
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal
from orchestrator.ani.modes import effect
from orchestrator.task.model import Topology

# A real terminal edits the line on these, so the device would run what nobody approved.
# Byte 3 is a common banner delimiter.
_CONTROL = re.compile(r"[\x00-\x02\x04-\x08\x0b\x0c\x0e-\x1f\x7f]")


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
        writes = (line for line in lines if effect(line) == "writes")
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
