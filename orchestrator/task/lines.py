"""Patterns for config lines, such as `interface Gi.* > ip ospf cost`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import regex

from orchestrator.errors import InputError
from orchestrator.task.pattern import check_pattern
from orchestrator.task.sets import SOME, checked
from orchestrator.task.strict import Text

# A line's parents, and then the line.
LinePath = Sequence[str]

_SECONDS = 2.0


@lru_cache(maxsize=2048)
def _levels(pattern: str) -> tuple["regex.Pattern[str]", ...]:
    levels = []
    for level in pattern.split(" > "):
        try:
            regex.compile(level)
        except regex.error as error:
            raise ValueError(f"{level!r} is not a regular expression: {error}") from None
        levels.append(regex.compile(rf"(?:{level.strip()})(?!\S)"))
    return tuple(levels)


def _check(pattern: str) -> None:
    _levels(pattern)
    check_pattern(pattern)


def _depths(pattern: str, path: LinePath) -> list[int]:
    """Where each level matches, for as long as they do. Parents may lie between two, but none before."""
    found: list[int] = []
    levels = _levels(pattern)
    try:
        for depth, text in enumerate(path):
            if len(found) < len(levels) and levels[len(found)].match(text, timeout=_SECONDS):
                found.append(depth)
            elif not found:
                break
    except TimeoutError:
        raise InputError(f"the pattern {pattern!r} takes too long to match") from None
    return found


def covers(pattern: str, path: LinePath) -> bool:
    """Whether the pattern names this line, or a block that holds it."""
    return len(_depths(pattern, path)) == len(_levels(pattern))


def names(pattern: str, path: LinePath) -> bool:
    return covers(pattern, path) and not covers(pattern, path[:-1])


def leads_to(pattern: str, path: LinePath) -> bool:
    """Whether this line is one of the parents that the pattern spells out."""
    return _depths(pattern, path)[-1:] == [len(path) - 1]


LinePattern = Annotated[Text, checked(_check)]
LinePatterns = Annotated[tuple[LinePattern, ...], SOME]
