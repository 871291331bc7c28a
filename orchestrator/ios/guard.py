"""Which exec lines change nothing, and so may run as validation on any lab."""

import re

from orchestrator.ios.command import EXEC, Rejected
from orchestrator.ios.execline import split_filter, without_do
from orchestrator.ios.parser import parse

_ALLOWED = "Only read-only commands run as validation: show, ping, traceroute and telnet."
# A malformed one of these is left to the device, whose error helps more than a refusal.
_READERS = re.compile(r"[ \t]*(sh|sho|show|ping|traceroute)[ \t]+\S", re.IGNORECASE)
_WRITING_FILTER = re.compile(r"\|\s*(a|r|t)", re.IGNORECASE)


def refusal(line: str) -> str | None:
    """Why a line may not run as validation, or None if it may."""
    if not line.replace("\t", " ").isprintable():
        return "A validation is one line, with no control characters."
    line = without_do(line) or line
    try:
        head, output_filter = split_filter(line)
    except Rejected:
        return "Output may be filtered by include, exclude, begin, section or count, with a pattern."
    # A vendor's router may take a bar that touches the words on both sides for a filter too.
    if (output_filter and not output_filter.command.read_only) or _WRITING_FILTER.search(head):
        return "Output may not be written to a file."
    if _READERS.match(head):
        return None
    try:
        return None if parse(EXEC, head).command.read_only else _ALLOWED
    except Rejected:
        return _ALLOWED
