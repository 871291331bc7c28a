"""What the SSH server needs of a lab, and what it gives its clients."""

from dataclasses import dataclass, field
from typing import Protocol

from orchestrator.ios.reply import Terminal


class Devices(Protocol):
    def terminal(self, device: str) -> Terminal: ...

    def put_file(self, device: str, name: str, content: bytes) -> None: ...

    def get_file(self, device: str, name: str) -> bytes | None: ...


@dataclass(frozen=True)
class Login:
    host: str
    port: int
    username: str
    password: str = field(repr=False)
