"""Where a session stands, read from its prompt, as on any IOS device."""

import re

from orchestrator.ios.execline import starts_configuring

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


def only_moves(line: str) -> bool:
    """Whether the line changes nothing but the session."""
    first = "".join(line.split()[:1])
    return (
        not first
        or first.startswith("!")
        or starts_configuring(line)
        or abbreviates(first, "terminal", 3)
        or any(abbreviates(line, word, 2) for word in ("enable", "end", "exit", "logout", "quit"))
    )
