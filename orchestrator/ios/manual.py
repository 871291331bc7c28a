"""The command reference, from the grammar."""

from orchestrator.ios.grammar import grammar


def lacking() -> list[str]:
    """The features of IOS that the open router refuses as unsupported."""
    return sorted({command.help for command in grammar().position if command.verdict == "unsupported"})


def reference() -> str:
    """The commands that the open router takes, as Markdown."""
    lines = ["# Command reference"]
    for feature, commands in grammar().features.items():
        lines += ["", f"## {feature}", ""]
        for command in commands:
            if command.verdict != "unsupported":
                lines.append(f"- `{command.pattern}` ({', '.join(command.modes)}): {command.help}")
    return "\n".join(lines) + "\n"
