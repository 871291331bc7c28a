"""What a device answers to one line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

# `syntax`: not recognised. `unsupported`: real IOS that we lack. `refused`: understood, but not allowed.
Failure = Literal["syntax", "unsupported", "refused"]


@dataclass(frozen=True)
class Reply:
    output: str
    prompt: str
    error: Failure | None = None
    # The line ended the session, as `exit` does in exec mode.
    closed: bool = False
    # Earlier lines that were refused when they came to take effect: how many lines the session had been
    # sent before each, the line, and the message. `output` starts with the same news.
    taken_back: Sequence[tuple[int, str, str]] = ()


class Terminal(Protocol):
    """One command-line session on a device. It starts in privileged exec mode."""

    @property
    def prompt(self) -> str: ...

    def send(self, line: str) -> Reply: ...

    def close(self) -> None: ...
