"""The config tree: the only state that a configuration command changes."""

from collections.abc import Iterable, Iterator
from typing import Any

from orchestrator.ios.command import Args, Command, Parsed, Token
from orchestrator.ios.grammar import grammar

Key = tuple[str, ...]


class Block:
    """Whatever holds lines: the config itself, or a line that opens a mode."""

    def __init__(self) -> None:
        self.entries: dict[Key, Entry] = {}
        # For a feature's own bookkeeping, such as the last sequence number.
        self.notes: dict[str, Any] = {}

    @property
    def children(self) -> list["Entry"]:
        """In the order of the running config."""
        return sorted(self.entries.values(), key=_place)

    def all(self, *commands: Command) -> list["Entry"]:
        found = (entry for entry in self.entries.values() if entry.command in commands and not entry.negated)
        return sorted(found, key=_place)

    def one(self, command: Command) -> "Entry | None":
        return next(iter(self.all(command)), None)

    def has(self, command: Command) -> bool:
        return self.one(command) is not None

    def denies(self, command: Command) -> bool:
        """Whether the command's `no` form is stored."""
        return any(entry.command is command and entry.negated for entry in self.entries.values())

    def value(self, command: Command, name: str, default: Any = None) -> Any:
        entry = self.one(command)
        return entry.args.get(name, default) if entry else default

    def discard(self, entries: Iterable["Entry"]) -> None:
        for entry in list(entries):
            del self.entries[entry.key]

    def walk(self) -> Iterator["Entry"]:
        for entry in self.children:
            yield entry
            yield from entry.walk()

    def _copy_into(self, other: "Block") -> None:
        other.notes = dict(self.notes)
        other.entries = {key: entry.copy() for key, entry in self.entries.items()}


class Entry(Block):
    def __init__(self, parsed: Parsed, negated: bool = False, key: Key | None = None) -> None:
        super().__init__()
        self.parsed = parsed
        self.negated = negated
        self.key = key or parsed.key

    @property
    def command(self) -> Command:
        return self.parsed.command

    @property
    def args(self) -> Args:
        return self.parsed.args

    @property
    def tokens(self) -> tuple[Token, ...]:
        """The words of the line, but for a leading `no`."""
        return self.parsed.tokens

    @property
    def text(self) -> str:
        return f"no {self.parsed.text}" if self.negated else self.parsed.text

    @property
    def ordered(self) -> bool:
        return self.command.ordered

    def copy(self) -> "Entry":
        twin = Entry(self.parsed, self.negated, self.key)
        self._copy_into(twin)
        return twin

    def lines(self) -> list[str]:
        lines = [self.text, *(f" {line}" for child in self.children for line in child.lines())]
        if self.command.enters and (footer := grammar().modes[self.command.enters].footer):
            lines = ["!", *lines, footer]
        return self.command.render(self, lines) if self.command.render else lines


class Config(Block):
    def __init__(self, ports: Iterable[str] | None = None) -> None:
        super().__init__()
        # The physical interfaces that exist; None where there is no device to ask.
        self.ports = None if ports is None else frozenset(ports)

    def copy(self) -> "Config":
        twin = Config(self.ports)
        self._copy_into(twin)
        return twin

    def render(self) -> str:
        """The running config, without the header that `show running-config` adds."""
        lines = ["!"]
        section = None
        for entry in self.children:
            if (entry.command.enters or entry.command.rank // 100 != section) and lines[-1] != "!":
                lines.append("!")
            lines += entry.lines()
            section = None if entry.command.enters else entry.command.rank // 100
        return "\n".join([*lines, *([] if lines[-1] == "!" else ["!"]), "end", ""])


def _place(entry: Entry) -> tuple[Any, ...]:
    command = entry.command
    if command.sort is None:
        return command.rank, 0, grammar().position.get(command, 0)
    return command.rank, 1, [(isinstance(part, str), part) for part in command.sort(entry)]
