"""Ways of storing a line that several routing commands have in common."""

from collections.abc import Callable
from dataclasses import replace

from orchestrator.ios.command import Parsed, Token
from orchestrator.ios.edit import Edit
from orchestrator.ios.tree import Entry

Store = Callable[[Edit, Parsed], Entry | None]


def unless_default(**defaults: object) -> Store:
    """IOS shows no line for a value that is the default."""

    def store(edit: Edit, parsed: Parsed) -> Entry | None:
        if defaults.items() <= parsed.args.items():
            edit.block.entries.pop(parsed.key, None)
            return None
        return edit.store(parsed)

    return store


def replace_twins(edit: Edit, parsed: Parsed) -> Entry | None:
    """For a command with several spellings, of which a block holds one."""
    remove_twins(edit, parsed)
    return edit.store(parsed)


def remove_twins(edit: Edit, parsed: Parsed) -> None:
    edit.block.discard(edit.block.all(parsed.command))


def options(parsed: Parsed) -> set[str]:
    """An option's keyword and its value go by one name in the pattern."""
    return {token.atom.name for token in parsed.tokens if not token.atom.identifies}


def add_options(edit: Edit, parsed: Parsed) -> Entry | None:
    """Entering the line again adds to the options that it has."""
    old = edit.block.entries.get(parsed.key)
    kept: list[Token] = []
    if old and old.command is parsed.command:
        kept = [t for t in old.parsed.without(*options(parsed)).tokens if not t.atom.identifies]
    tokens = sorted([*parsed.tokens, *kept], key=lambda token: token.atom.place)
    return edit.store(replace(parsed, tokens=tuple(tokens)))


def remove_options(edit: Edit, parsed: Parsed) -> None:
    """A `no` form that names options takes only those away."""
    old = edit.block.entries.get(parsed.key)
    if old and options(parsed):
        old.parsed = old.parsed.without(*options(parsed))
    else:
        edit.remove(parsed)


def remove_options_or_line(edit: Edit, parsed: Parsed) -> None:
    """As `remove_options`, but naming all of them removes the line, unless that is a route map alone."""
    old, named = edit.block.entries.get(parsed.key), options(parsed)
    if old and options(old.parsed) <= named != {"route-map"}:
        edit.remove(parsed)
    else:
        remove_options(edit, parsed)
