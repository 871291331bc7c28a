"""`expected_output`: a regular expression, or the very text."""

from math import prod

import regex

from orchestrator.errors import InputError

MAX_LENGTH = 4000
_MAX_REPEATS = 100_000
# Of processor time, so a busy machine does not turn a sound pattern into a runaway.
_SECONDS = 2.0
_RUNAWAY = "takes too long to match; remove nested or overlapping repeats such as (a+)+ or (a|aa)*"
# A match may neither start nor end inside a number, a dotted address or an IPv6 group.
_INSIDE_NUMBER = r"(?<=\d)\.?\d|(?i:(?<=:[\da-f]{0,4}:[\da-f]{1,4}):?[\da-f])"
_START = rf"(?!{_INSIDE_NUMBER}|(?<=\d\.)\d)"
_END = rf"(?!{_INSIDE_NUMBER})"
_FLAGS = regex.compile(r"(?:\(\?[aimsux]+\))*")


def check_pattern(pattern: str) -> str:
    """Refuse, with ValueError, a pattern that is broken, runs away or passes on any output."""
    if len(pattern) > MAX_LENGTH:
        raise ValueError(f"longer than {MAX_LENGTH} characters, which is the limit")
    if (
        prod(int(count) or 1 for count in regex.findall(r"\)\{(\d+)", pattern)) * _longest(pattern)
        > _MAX_REPEATS
    ):
        raise ValueError(f"the pattern {_RUNAWAY}")
    if not pattern.strip():
        raise ValueError("this is empty, so any output would pass; give a pattern")
    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        if _is_plain_text(pattern):
            return pattern
        raise ValueError(f"not a regular expression: {error}; put \\ before a literal bracket") from None
    try:
        for character in {"a", "1", " ", *filter(str.isalnum, pattern)}:
            compiled.search(character * 48 + "\0", timeout=_SECONDS / 4)
    except TimeoutError:
        raise ValueError(f"the pattern {_RUNAWAY}") from None
    return pattern


def find(pattern: str, output: str) -> str | None:
    """The part of `output` that matches, or None. A run of spaces counts as one, on either side."""
    squeezed = "\n".join(_squeeze(line).rstrip() for line in output.splitlines())
    literal = r" ?\n ?".join(regex.escape(_squeeze(line).strip()) for line in pattern.strip().splitlines())
    attempts = [(literal, squeezed), (pattern, output), (regex.sub(r" +(?![*+?{])", " ", pattern), squeezed)]
    for expression, text in attempts:
        try:
            if match := _bounded(expression).search(text, timeout=_SECONDS):
                return match.group()
        except regex.error:
            continue
        except TimeoutError:
            raise InputError(f"the pattern {pattern!r} {_RUNAWAY}") from None
    return None


def _bounded(expression: str) -> "regex.Pattern[str]":
    # Compiled alone first, lest a stray bracket pair up with ours.
    regex.compile(expression)
    body = _FLAGS.sub("", expression, count=1)
    flags = expression.removesuffix(body)
    return regex.compile(f"{flags}{_START}(?:{body}){_END}", regex.MULTILINE)


def _squeeze(line: str) -> str:
    return regex.sub(r"[ \t]+", " ", line)


def _longest(pattern: str) -> int:
    return max((int(count) for count in regex.findall(r"[^)]\{(\d+)", pattern)), default=1)


def _is_plain_text(pattern: str) -> bool:
    """Whether a device could print this, as it does `*> 10.0.0.0/8`, which is no regular expression."""
    paired = all(pattern.count(left) == pattern.count(right) for left, right in ("()", "[]"))
    return paired and "\\" not in pattern and "(?" not in pattern
