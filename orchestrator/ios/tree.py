"""The config tree: the only state that a configuration command changes."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from operator import itemgetter
from typing import Any

from orchestrator.ios.command import Args, Command, Parsed, Token
from orchestrator.ios.grammar import grammar

Key = tuple[str, ...]


class Entries(MutableMapping[Key, "Entry"]):
    """A block's lines by key, indexed by command so that finding a few does not cost a pass over all."""

    def __init__(self, entries: Mapping[Key, "Entry"] | None = None) -> None:
        self._by_key: dict[Key, Entry] = {}
        self._by_command: dict[Command, dict[Key, tuple[int, Entry]]] = {}
        self._places: dict[Key, tuple[int, Command]] = {}
        self._count = 0
        self.update(entries or {})

    def of(self, commands: Iterable[Command]) -> list["Entry"]:
        """In the order that they were first entered."""
        found = [each for command in set(commands) for each in self._by_command.get(command, {}).values()]
        return [entry for _, entry in sorted(found, key=itemgetter(0))]

    def __getitem__(self, key: Key) -> "Entry":
        return self._by_key[key]

    def __setitem__(self, key: Key, entry: "Entry") -> None:
        self._count += 1
        place, command = self._places.get(key, (self._count, entry.command))
        self._by_command.get(command, {}).pop(key, None)
        self._by_command.setdefault(entry.command, {})[key] = (place, entry)
        self._by_key[key], self._places[key] = entry, (place, entry.command)

    def __delitem__(self, key: Key) -> None:
        del self._by_command[self._places.pop(key)[1]][key], self._by_key[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._by_key)

    def __len__(self) -> int:
        return len(self._by_key)


class Block:
    """Whatever holds lines: the config itself, or a line that opens a mode."""

    def __init__(self) -> None:
        self.entries = Entries()
        # For a feature's own bookkeeping, such as the last sequence number.
        self.notes: dict[str, Any] = {}

    @property
    def children(self) -> list["Entry"]:
        """In the order of the running config."""
        return sorted(self.entries.values(), key=_place)

    def all(self, *commands: Command) -> list["Entry"]:
        return sorted((entry for entry in self.entries.of(commands) if not entry.negated), key=_place)

    def one(self, command: Command) -> "Entry | None":
        return next(iter(self.all(command)), None)

    def has(self, command: Command) -> bool:
        return self.one(command) is not None

    def denies(self, command: Command) -> bool:
        """Whether the command's `no` form is stored."""
        return any(entry.negated for entry in self.entries.of([command]))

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
        other.entries = Entries({key: entry.copy() for key, entry in self.entries.items()})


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
