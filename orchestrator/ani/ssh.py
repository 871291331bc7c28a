"""SSH for an agent: under the ANI's rules, and in its transcript."""

from dataclasses import dataclass

from orchestrator.ani.session import Ani
from orchestrator.ani.watch import WatchedTerminal
from orchestrator.ios.reply import Terminal
from orchestrator.router.ssh.server import SshServer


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
        ended = self.ani.refusal().message if self.ani.is_over() else None
        if refusal := ended or self.ani.gate.refusal(device, []):
            raise ValueError(refusal)
        self.ani.network.lab.put_file(device, name, content)
        self.ani.journal.write("call", via="ssh", method="scp", params=params, result={"bytes": len(content)})

    def get_file(self, device: str, name: str) -> bytes | None:
        return self.ani.network.lab.get_file(device, name)
