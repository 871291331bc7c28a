"""An exec line: a command, and the filter that its output goes through."""

import re
from typing import NamedTuple

from orchestrator.ios.command import EXEC, FILTER, Parsed, Unsupported
from orchestrator.ios.parser import parse

_DO = re.compile(r"[ \t]*do(?:-exec)?[ \t]+(.*)", re.IGNORECASE | re.DOTALL)
_SHOW = re.compile(r"[ \t]*(?:sh|sho|show|more|dir)(?:[ \t]|$)", re.IGNORECASE)
# A bar inside a word belongs to a regular expression, as in `show ip bgp regexp _1|_2`.
_BAR = re.compile(r"(?<=[ \t])\||\|(?=[A-Za-z]*[ \t])")


class ExecLine(NamedTuple):
    parsed: Parsed
    filter: Parsed | None


def split_filter(line: str) -> tuple[str, Parsed | None]:
    bar = _BAR.search(line) if is_show(line) else None
    return (line[: bar.start()], parse(FILTER, line, start=bar.end())) if bar else (line, None)


def parse_exec(line: str) -> ExecLine:
    """Raises Rejected."""
    head, output_filter = split_filter(line)
    parsed = parse(EXEC, head)
    for part in (parsed, output_filter):
        if part and part.command.verdict == "unsupported":
            raise Unsupported(part.command.help)
    return ExecLine(parsed, output_filter)


def asks_nothing(line: str) -> bool:
    """Blank, a comment, or the `end` that scripts send whatever the mode."""
    return line.strip().lower() in ("", "end", "\x1a") or line.lstrip().startswith("!")


def is_show(line: str) -> bool:
    return bool(_SHOW.match(line))


def without_do(line: str) -> str | None:
    """The exec command of a `do` line."""
    match = _DO.fullmatch(line)
    return match[1] if match else None


def starts_configuring(line: str) -> bool:
    words = line.lower().split()
    return (
        len(words) == 2
        and len(words[0]) >= len("conf")
        and "configure".startswith(words[0])
        and "terminal".startswith(words[1])
    )
