"""Compiles a command's pattern to an automaton with one state per keyword or value.

keyword              may be abbreviated
<name:type>          a value: a type of `values.VALUES`, or a range such as 1-255
<name:type@space>    a name or number that the user chooses freely within that namespace
<name:permit|deny>   one of some keywords, kept under a name
~keyword             real IOS that is not emulated, whatever follows it
(a | b)  [a | b]     one; at most one
{a | b}              any of them in any order, stored in this order
x...                 one or more; their values form a list
^                    what stands before it identifies the line, and the `no` form may stop there
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from orchestrator.ios.values import Value, number

_LEXEME = re.compile(r"<[^>]+>|\.\.\.|[()\[\]{}|^]|(?:(?!\.\.\.)[^\s()\[\]{}|^])+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(eq=False)
class Atom:
    name: str
    keyword: str | None = None
    value: Value | None = None
    namespace: str | None = None
    unsupported: bool = False
    repeats: bool = False
    identifies: bool = True
    place: int = 0  # in the canonical form
    ends: bool = False
    ends_no: bool = False
    follow: list["Atom"] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.folded = (self.keyword or "").lower()


@dataclass
class _Part:
    first: list[Atom]
    last: list[Atom]
    optional: bool


def compile_pattern(pattern: str, values: Mapping[str, Value]) -> list[Atom]:
    """The atoms that a line can start with."""
    return _Compiler(pattern, values).compile()


def _join(left: _Part, right: _Part) -> _Part:
    for atom in left.last:
        atom.follow += right.first
    return _Part(
        left.first + (right.first if left.optional else []),
        right.last + (left.last if right.optional else []),
        left.optional and right.optional,
    )


def _either(parts: list[_Part]) -> _Part:
    return _Part(
        [atom for part in parts for atom in part.first],
        [atom for part in parts for atom in part.last],
        any(part.optional for part in parts),
    )


class _Compiler:
    def __init__(self, pattern: str, values: Mapping[str, Value]) -> None:
        self.pattern = pattern
        self.values = values
        self.lexemes: list[str] = _LEXEME.findall(pattern)[::-1]
        self.atoms: list[Atom] = []

    def compile(self) -> list[Atom]:
        whole = head = self.sequence()
        if self.take("^"):
            start = len(self.atoms)
            whole = _join(head, self.sequence())
            for atom in self.atoms[start:]:
                atom.identifies, atom.ends_no = False, True
        if self.lexemes:
            raise ValueError(f"stray {self.lexemes[-1]!r} in {self.pattern!r}")
        for atom in head.last:
            atom.ends_no = True
        for atom in whole.last:
            atom.ends = True
        return whole.first

    def take(self, lexeme: str) -> bool:
        return bool(self.lexemes) and self.lexemes[-1] == lexeme and bool(self.lexemes.pop())

    def sequence(self) -> _Part:
        whole = _Part([], [], optional=True)
        while self.lexemes and self.lexemes[-1] not in (")", "]", "}", "|", "^"):
            start = len(self.atoms)
            part = self.item(self.lexemes.pop())
            if self.take("..."):
                _join(part, part)
                for atom in self.atoms[start:]:
                    atom.repeats, atom.place = True, start
            whole = _join(whole, part)
        return whole

    def item(self, lexeme: str) -> _Part:
        if lexeme in _CLOSERS:
            return self.group(lexeme)
        if not lexeme.startswith("<"):
            return self.keyword(lexeme.lstrip("~"), lexeme)
        name, _, kind = lexeme[1:-1].partition(":")
        if "|" in kind:
            return _either([self.keyword(name, word) for word in kind.split("|")])
        kind, _, namespace = kind.partition("@")
        bounds = re.fullmatch(r"(\d+)-(\d+)", kind)
        value = number(int(bounds[1]), int(bounds[2])) if bounds else self.values[kind]
        return self.add(Atom(name, value=value, namespace=namespace or None))

    def group(self, opener: str) -> _Part:
        parts = [self.sequence()]
        while self.take("|"):
            parts.append(self.sequence())
        if not self.take(_CLOSERS[opener]):
            raise ValueError(f"unclosed {opener!r} in {self.pattern!r}")
        if opener == "{":
            for part in parts:
                _join(part, _either([other for other in parts if other is not part]))
        group = _either(parts)
        group.optional |= opener != "("
        return group

    def keyword(self, name: str, word: str) -> _Part:
        return self.add(Atom(name, keyword=word.lstrip("~"), unsupported=word.startswith("~")))

    def add(self, atom: Atom) -> _Part:
        atom.place = len(self.atoms)
        self.atoms.append(atom)
        return _Part([atom], [atom], optional=False)
