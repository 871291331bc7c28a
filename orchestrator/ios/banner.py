"""Typing a banner, the one command that spans lines."""

import re
from dataclasses import dataclass, field

from orchestrator.ios.command import GLOBAL
from orchestrator.ios.parser import parse
from orchestrator.ios.tree import Config, Entry

_START = re.compile(r"[ \t]*(ban(?:n|ne|ner)?[ \t]+\S+)[ \t]+(\^C|\S)(.*)", re.IGNORECASE | re.DOTALL)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


@dataclass
class Draft:
    """A banner whose closing delimiter has not come yet."""

    kind: str
    delimiter: str
    lines: list[str] = field(default_factory=list)
    closed: bool = False

    def add(self, line: str) -> None:
        # IOS prints byte 3 as `^C`, and tools turn one into the other.
        closers = ("^C", "\x03") if self.delimiter == "^C" else (self.delimiter,)
        text, *rest = re.split("|".join(map(re.escape, closers)), line, maxsplit=1)
        self.lines.append(_UNPRINTABLE.sub("", text))
        self.closed = bool(rest)

    def store(self, config: Config) -> None:
        # A `^C` in the text would close the banner early when the running config is loaded again.
        text = "\n".join(self.lines).replace("^C", "^ C")
        parsed = parse(GLOBAL, f"banner {self.kind} text").with_value("text", f"^C{text}^C")
        config.entries[parsed.key] = Entry(parsed)


def begin(line: str) -> Draft | None:
    match = _START.fullmatch(line)
    if not match:
        return None
    draft = Draft(parse(GLOBAL, f"{match[1]} text").args["kind"], match[2].replace("\x03", "^C"))
    draft.add(match[3])
    return draft
