"""Figures as text, and other people's text made harmless."""

import re
from collections.abc import Mapping

ABSENT = "-"

# Controls, which drive a terminal and are barred from XML, and the marks that reverse what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """With controls other than newline and tab written out as escapes."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def plain(text: str, longest: int = 400) -> str:
    """Printable, on one line, and of bounded length."""
    line = " ".join(printable(text).split())
    return line if len(line) <= longest else line[: longest - 3] + "..."


def score(value: float | None) -> str:
    """Two decimals, where 1.00 and 0.00 mean all and nothing."""
    if value is None:
        return ABSENT
    return f"{min(max(value, 0.01), 0.99) if 1e-4 < value < 1 - 1e-4 else value:.2f}"


def number(value: float | None, form: str) -> str:
    return ABSENT if value is None else format(value, form)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def ranged(least: float, most: float) -> str:
    """A score, or the range that errors leave it."""
    return score(least) if least == most else f"{score(least)} to {score(most)}"


def money(value: float | None, currency: str | None = None) -> str:
    if value is None:
        return ABSENT
    return f"{value:,.{2 if value >= 1 else 4}f} {currency or ''}".rstrip()


def priced(heading: str, currency: str | None) -> str:
    return f"{heading} ({currency or 'currency of the prices'})"


def words(identifier: str) -> str:
    return identifier.replace("_", " ")


def metric_name(metric: str) -> str:
    if metric in ("safe", "testcase", "command", "reasoning"):
        return f"{metric} score"
    return {"solved": "solved rate", "cost": "cost"}.get(metric, f"count of {metric}")


def tally(counts: Mapping[str, int]) -> str:
    """Such as `2 at the step limit, 1 at the time limit`."""
    return ", ".join(f"{amount:,} at the {words(limit)}" for limit, amount in counts.items())
