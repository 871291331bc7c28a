"""SSH for an agent: under the ANI's rules, and in its transcript."""

from dataclasses import dataclass

from orchestrator.ani.operations import REFUSED
from orchestrator.ani.session import Ani
from orchestrator.ani.watch import WatchedTerminal
from orchestrator.ani.writes import RefusedError
from orchestrator.errors import InputError
from orchestrator.ios.reply import Terminal
from orchestrator.router.ssh.server import SshServer
from orchestrator.rpc.messages import RpcError


def serve_ssh(ani: Ani) -> SshServer:
    """Listens for each router and host until closed. As over the socket, closed ones refuse writes."""
    return SshServer(_Watched(ani), ani.briefing.topology.of_kind("router", "host"))


@dataclass(frozen=True)
class _Watched:
    ani: Ani

    def terminal(self, device: str) -> Terminal:
        return WatchedTerminal(self.ani, device)

    def put_file(self, device: str, name: str, content: bytes) -> None:
        params = {"device": device, "file": name, "text": content.decode(errors="replace")[:100_000]}
        try:
            with self.ani.turn():
                if self.ani.is_over():
                    raise self.ani.refusal()
                self._put(device, name, content)
        except RpcError as error:
            raise ValueError(error.message) from None
        self.ani.journal.write("call", via="ssh", method="scp", params=params, result={"bytes": len(content)})

    def _put(self, device: str, name: str, content: bytes) -> None:
        try:
            self.ani.writes.put_file(device, name, content)
        except (RefusedError, InputError) as error:
            raise RpcError(REFUSED, str(error)) from None

    def get_file(self, device: str, name: str) -> bytes | None:
        return self.ani.network.lab.get_file(device, name)
