"""The command reference, from the grammar. `python -m orchestrator.ios.manual` prints docs/commands.md."""

import re
from collections import defaultdict

from orchestrator.ios.command import Command
from orchestrator.ios.grammar import grammar

_PREAMBLE = """\
# Command reference

Generated from the open router's grammar by `make docs`. [router.md](router.md) explains the verdicts and
lists the known differences from IOS.

Keywords may be abbreviated, and each configuration command has a `no` form. `<name>` is a value, `(a | b)` a
choice, `[a]` optional, `{a | b}` any of them in any order, and `a...` one or more.
"""
_VALUE = re.compile(r"<(\w+):([^>@]+)(?:@[^>]*)?>")


def lacking() -> list[str]:
    """The features of IOS that the open router refuses as unsupported."""
    return sorted({command.help for command in grammar().position if command.verdict == "unsupported"})


def syntax(command: Command) -> str:
    """A command's pattern, less what only the parser needs and the keywords that are not emulated."""

    def value(match: re.Match[str]) -> str:
        name, kind = match.groups()
        if "|" in kind:
            return f"({' | '.join(kind.split('|'))})"
        return f"<{name} {kind}>" if re.fullmatch(r"\d+-\d+", kind) else f"<{name}>"

    text = _VALUE.sub(value, command.pattern).replace(" ^", "")
    text = re.sub(r" \| ~[\w/-]+|~[\w/-]+ \| | ?\[~[\w/-]+\]", "", text)
    text = re.sub(r" ?[\[{]~[\w/-]+[\]}]", "", text)
    return " ".join(text.replace("<rest>", "...").split())


def reference() -> str:
    """The commands that the open router takes and those that it refuses, as Markdown."""
    lines = [_PREAMBLE]
    for feature, commands in grammar().features.items():
        by_mode = defaultdict(list)
        for command in commands:
            if command.verdict != "unsupported":
                by_mode[", ".join(command.modes)].append(command)
        for mode, members in by_mode.items():
            lines += [f"## {feature.replace('_', ' ')}: {mode} mode", ""]
            lines += [f"- `{syntax(c)}`: {c.help}{' (inert)' * (c.verdict == 'inert')}" for c in members]
            lines.append("")
    return "\n".join([*lines, "## Unsupported", "", *(f"- {feature}" for feature in lacking()), ""])


if __name__ == "__main__":
    print(reference(), end="")
