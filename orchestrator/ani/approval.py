"""Which writes wait for a person's yes (section 7 of the draft)."""

import os
import termios
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from orchestrator.ani.slots import slot
from orchestrator.ios.execline import without_do
from orchestrator.task.strict import Strict

# Shows a question, and gives the answer or None when nobody is there.
Approver = Callable[[str], bool | None]

_CREDENTIALS = (
    "username",
    "enable secret",
    "enable password",
    "enable algorithm-type",
    "password",
    "login",
    "aaa",
    "crypto key",
    "snmp-server community",
    "tacacs-server key",
    "radius-server key",
)
HIGH_IMPACT = (
    *("reload", "erase", "write erase", "delete", "format", "configure replace", "copy * running-config"),
    *("shutdown", "neighbor * shutdown", "no interface", "default interface"),
    *("no router", "default router", "no ipv6 router", "no ip routing", "no ipv6 unicast-routing"),
    *(f"{form}{rule}" for rule in _CREDENTIALS for form in ("", "no ", "default ")),
)

Rule = Annotated[str, Field(pattern=r"\S")]


class Approval(Strict):
    writes: Literal["none", "high-impact", "all"] = "none"
    # Refuse without asking, even at a terminal.
    unattended: bool = False
    # A rule is the first words of a command, written in full; `*` is any one word.
    rules: list[Rule] = Field(default_factory=lambda: list(HIGH_IMPACT))
    extra_rules: list[Rule] = Field(default_factory=list)

    @property
    def asks(self) -> bool:
        return self.writes != "none" and not self.unattended

    def holds(self, line: str) -> bool:
        """Whether a line that is not read-only must be approved."""
        if self.writes != "high-impact":
            return self.writes == "all"
        words = [
            word.removeprefix("system:").lstrip("/") for word in (without_do(line) or line).lower().split()
        ]
        return any(_begins(words, rule.lower().split()) for rule in (*self.rules, *self.extra_rules))


def _begins(words: Sequence[str], rule: Sequence[str]) -> bool:
    # IOS takes any prefix of a keyword, so a rule must too. But `ip` is a keyword, and not short for `ipv6`.
    return len(words) >= len(rule) and all(
        wanted in ("*", word) or (word != "ip" and wanted.startswith(word))
        for word, wanted in zip(words, rule, strict=False)
    )


def question(subject: str, device: str, lines: Sequence[str], held: Sequence[str]) -> str:
    """Escaped, so that an agent cannot redraw the terminal of the person who judges it."""
    shown = [f"{subject or 'The agent'} wants to send to {device}:"]
    shown += [f"  {'!' if line in held else ' '} {line}" for line in lines]
    return "\n".join(text if text.isprintable() else ascii(text)[1:-1] for text in shown)


def ask_at_terminal(text: str, terminal: str = "/dev/tty") -> bool | None:
    """Ask on a terminal device, one question at a time, since workers share it."""
    try:
        with (
            slot(terminal),
            os.fdopen(os.open(terminal, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0) as device,
        ):
            # A key pressed earlier is no answer to this question.
            termios.tcflush(device, termios.TCIFLUSH)
            device.write(f"\n{text}\nApprove? [y/N] ".encode())
            answer = device.readline()
    except (OSError, termios.error):
        return None
    return answer.strip().lower() in (b"y", b"yes") if answer else None
