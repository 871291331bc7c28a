"""Where a session stands, read from its prompt as on any IOS device, and what a line would do there."""

import re
from typing import Literal

from orchestrator.ios import guard
from orchestrator.ios.execline import starts_configuring, without_do

EXEC = "exec"
# The device awaits free text: a banner's next line, or the answer to a question.
TEXT = "text"

_PROMPT = re.compile(r".*?(?:\(([^()]+)\))?[#>]\s*")


def mode(prompt: str) -> str:
    match = _PROMPT.fullmatch(prompt)
    return (match[1] or EXEC) if match else TEXT


def abbreviates(line: str, command: str, shortest: int) -> bool:
    """Whether the line is the command, with at least `shortest` letters of its first word."""
    words, wanted = line.lower().split(), command.split()
    return len(words) == len(wanted) and len(words[0]) >= shortest and all(map(str.startswith, wanted, words))


def effect(line: str, where: str | None = None) -> Literal["reads", "moves", "writes"]:
    """`moves` changes nothing but the session. `where` is the mode, if it is known."""
    if where == TEXT:
        return "writes"
    if _only_moves(line):
        return "moves"
    # In a config mode `sh` may be `shutdown` or `shape`.
    may_be_exec = where == EXEC or without_do(line) or (where is None and len(line.split()) > 1)
    return "reads" if may_be_exec and guard.refusal(line) is None else "writes"


def _only_moves(line: str) -> bool:
    first = "".join(line.split()[:1])
    return (
        not first
        or first.startswith("!")
        or starts_configuring(line)
        or abbreviates(first, "terminal", 3)
        or any(abbreviates(line, word, 2) for word in ("enable", "end", "exit", "logout", "quit"))
    )
