"""Puts an agent's SSH session under the same rules and in the same transcript as its ANI calls."""

from orchestrator.ani.limits import MAX_SSH_LINES
from orchestrator.ani.network import cut
from orchestrator.ani.session import Ani
from orchestrator.ani.writes import RefusedError
from orchestrator.ios.reply import Reply
from orchestrator.rpc.messages import RpcError

_RECORDED_CHARACTERS = 10_000


class WatchedTerminal:
    """A Terminal to use in place of `lab.terminal(device)`. Its lines are not steps."""

    def __init__(self, ani: Ani, device: str) -> None:
        self._ani = ani
        self._device = device
        self._terminal = ani.writes.session(device)

    @property
    def prompt(self) -> str:
        return self._terminal.prompt

    def send(self, line: str) -> Reply:
        try:
            with self._ani.turn():
                self._ani.ssh_lines += 1
                if self._ani.ssh_lines > MAX_SSH_LINES:
                    self._ani.stop("step_limit")
                if self._ani.is_over():
                    raise self._ani.refusal()
                reply = self._send(line)
                self._record(line, reply)
                return reply
        except RpcError as error:
            return Reply(f"% Error: refused: {error}", "", "refused", closed=True)

    def close(self) -> None:
        self._terminal.close()

    def _send(self, line: str) -> Reply:
        try:
            return self._terminal.send(line)
        except RefusedError as refusal:
            return Reply(f"% Error: refused: {refusal}", self.prompt, "refused")

    def _record(self, line: str, reply: Reply) -> None:
        # Clients send bare newlines to find the prompt.
        if not line.strip():
            return
        output = cut(reply.output, _RECORDED_CHARACTERS)
        self._ani.journal.write(
            "call",
            via="ssh",
            method="ssh",
            params={"device": self._device, "command": cut(line, _RECORDED_CHARACTERS)},
            **({"error": output} if reply.error else {"result": {"output": output}}),
        )
