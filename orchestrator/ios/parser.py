"""Matches a line against a mode's commands as IOS does: abbreviations, the `^` marker, `?`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from orchestrator.ios.command import Command, Parsed, Rejected, Token, Unsupported
from orchestrator.ios.grammar import starts
from orchestrator.ios.pattern import Atom

MAX_LINE = 1000
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# How well a word fits; of two readings, the one that fits better sooner wins.
_EXACT, _TYPED, _ABBREVIATED, _FREE, _REST = range(5)


class NoMatch(Rejected):
    """No command of the mode fits. `column` is how far the best one got."""

    def __init__(self, message: str, column: int) -> None:
        super().__init__(message)
        self.column = column

    def printed(self, prompt: str) -> str:
        return str(self)


class Invalid(NoMatch):
    def __init__(self, column: int) -> None:
        super().__init__("% Invalid input detected at '^' marker.", column)

    def printed(self, prompt: str) -> str:
        return f"{' ' * (len(prompt) + self.column)}^\n{self}"


class _Reading(NamedTuple):
    command: Command
    tokens: tuple[Token, ...]
    fit: tuple[int, ...]


_Step = tuple[_Reading, Atom]


@lru_cache(maxsize=4096)
def parse(mode: str, line: str, *, start: int = 0, negated: bool = False) -> Parsed:
    """The command that `line[start:]` spells. Raises NoMatch, or Unsupported for a `~keyword`."""
    walk = _Walk(mode, line, start)
    complete = [reading for reading in walk.readings if _is_complete(reading, negated)]
    if not complete:
        raise walk.failure()
    best = min(complete, key=lambda reading: (reading.fit, _is_unsupported(reading)))
    if best.tokens[-1].atom.unsupported:
        raise Unsupported(f"'{' '.join(token.text for token in best.tokens)}'")
    return Parsed(best.command, tuple(sorted(best.tokens, key=lambda token: token.atom.place)))


def completions(mode: str, line: str) -> list[tuple[str, str]]:
    """What may come next, each with its help, for a line that ended in `?`."""
    head, _, partial = line.rpartition(" ")
    walk = _Walk(mode, head, 0)
    if walk.words and not walk.readings:
        raise walk.failure()
    choices: dict[str, set[str]] = defaultdict(set)
    for reading, atom in walk.steps(len(walk.words)):
        if reading.command.verdict == "unsupported" or atom.unsupported:
            continue
        if atom.keyword and atom.folded.startswith(partial.lower()):
            choices[atom.keyword].add(reading.command.help)
        elif atom.value and not partial:
            choices[atom.value.label].add(atom.name.replace("_", " ").capitalize())
    rows = [(word, min(helps) if len(helps) == 1 else "") for word, helps in sorted(choices.items())]
    if not partial and any(_is_complete(reading, negated=False) for reading in walk.readings):
        rows.append(("<cr>", ""))
    return rows


def check_text(line: str) -> None:
    if control := _CONTROL.search(line):
        raise Invalid(control.start())
    if len(line) > MAX_LINE:
        raise NoMatch(f"% Line is longer than {MAX_LINE} characters.", MAX_LINE)


@lru_cache(maxsize=1024)
def _first_steps(mode: str, word: str) -> list[_Step]:
    fitting = (
        (command, atom) for command, atom in starts(mode) if atom.value or atom.folded.startswith(word)
    )
    return [(_Reading(command, (), ()), atom) for command, atom in fitting]


def _is_complete(reading: _Reading, negated: bool) -> bool:
    last = reading.tokens[-1].atom
    return last.ends or last.unsupported or (negated and last.ends_no)


def _is_unsupported(reading: _Reading) -> bool:
    return reading.command.verdict == "unsupported" or reading.tokens[-1].atom.unsupported


class _Walk:
    """Every way to read the words of a line, advanced side by side."""

    def __init__(self, mode: str, line: str, start: int) -> None:
        check_text(line)
        self.mode, self.line = mode, line
        self.words = list(re.compile(r"[^ \t]+").finditer(line, start))
        self.after: dict[int, list[_Reading]] = defaultdict(list)
        self.ambiguous_at: int | None = None
        for index in range(len(self.words)):
            self.advance(index)
        self.readings = self.after[len(self.words)]

    def steps(self, index: int) -> Iterator[_Step]:
        if index == 0:
            yield from _first_steps(self.mode, "")
        for reading in self.after[index]:
            for atom in reading.tokens[-1].atom.follow:
                if atom.repeats or all(token.atom is not atom for token in reading.tokens):
                    yield reading, atom

    def advance(self, index: int) -> None:
        word = self.words[index][0].lower()
        keywords: dict[str, list[_Step]] = defaultdict(list)
        steps = _first_steps(self.mode, word) if index == 0 else self.steps(index)
        for reading, atom in steps:
            if atom.value:
                self.take_value(index, reading, atom)
            elif atom.folded.startswith(word):
                keywords[atom.folded].append((reading, atom))
        if word not in keywords and len(keywords) > 1:
            self.ambiguous_at = index
            return
        for reading, atom in keywords.get(word) or next(iter(keywords.values()), []):
            end = len(self.words) if atom.unsupported else index + 1
            token = Token(atom, atom.keyword or "", atom.keyword)
            self.keep(reading, token, _EXACT if word in keywords else _ABBREVIATED, end)

    def take_value(self, index: int, reading: _Reading, atom: Atom) -> None:
        kind = atom.value
        assert kind
        ends = {"word": [index + 1], "pair": [index + 1, index + 2], "rest": [len(self.words)]}[kind.span]
        for end in ends:
            if end > len(self.words):
                continue
            try:
                value = kind.parse(self.line[self.words[index].start() : self.words[end - 1].end()])
            except ValueError:
                continue
            fit = _TYPED if not kind.free else _REST if kind.span == "rest" else _FREE
            self.keep(reading, Token(atom, kind.text(value), value), fit, end)

    def keep(self, reading: _Reading, token: Token, fit: int, end: int) -> None:
        longer = _Reading(reading.command, (*reading.tokens, token), (*reading.fit, fit))
        peers = self.after[end]
        # Readings that meet in a repeat have the same future; keeping all would grow exponentially.
        if token.atom.repeats:
            for at, peer in enumerate(peers):
                if peer.tokens[-1].atom is token.atom:
                    peers[at] = min(peer, longer, key=lambda each: each.fit)
                    return
        peers.append(longer)

    def failure(self) -> NoMatch:
        reached = max((index for index, readings in self.after.items() if readings), default=0)
        if reached == len(self.words):
            return NoMatch("% Incomplete command.", len(self.line))
        column = self.words[reached].start()
        if self.ambiguous_at == reached:
            return NoMatch(f'% Ambiguous command:  "{self.line.strip()}"', column)
        word = self.words[reached][0].lower()
        agreeing = (_common(word, atom.folded) for _, atom in self.steps(reached))
        return Invalid(column + max(agreeing, default=0))


def _common(one: str, other: str) -> int:
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
