"""The body of an inert block, kept as text."""

from collections import Counter

from orchestrator.ios.command import Command, Parsed, Token
from orchestrator.ios.parser import check_text
from orchestrator.ios.pattern import Atom
from orchestrator.ios.tree import Entry

TEXT = Command((), "<text:line>", "A line of an inert block", "inert")


def store(block: Entry, text: str, depth: int, seen: Counter[str]) -> None:
    check_text(text)
    if text.startswith("no ") and (text[3:], "1") in block.entries:
        del block.entries[text[3:], "1"]
        return
    # A certificate may hold the same row twice, yet entering a block again must add nothing.
    seen[text] += 1
    token = Token(Atom("text"), " " * max(depth - 1, 0) + text, text)
    key = (text, str(seen[text]))
    block.entries[key] = Entry(Parsed(TEXT, (token,)), key=key)
