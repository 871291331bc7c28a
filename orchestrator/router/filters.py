"""The filters after the bar of a `show` command."""

import time
from collections.abc import Callable

from orchestrator.ios.command import Args, Rejected

_MATCH_SECONDS = 2
# In IOS's patterns an underscore is any separator, or either end of the line.
_SEPARATOR = r"(?:^|$|[ ,{}()_])"


def matcher(pattern: str) -> Callable[[str], bool]:
    """A test of lines against one of IOS's regular expressions, which gives up on a runaway one."""
    import regex

    # Braces are plain characters to IOS; here a large count would take the machine's memory.
    plain = regex.sub(r"\\.|\[[^]]*]|[_{]", lambda m: {"_": _SEPARATOR, "{": r"\{"}.get(m[0], m[0]), pattern)
    try:
        compiled = regex.compile(plain)
    except (regex.error, RecursionError, ValueError, KeyError):
        raise Rejected("% Failed to compile regular expression.") from None
    deadline = time.monotonic() + _MATCH_SECONDS

    def matches(line: str) -> bool:
        try:
            return bool(compiled.search(line, timeout=max(deadline - time.monotonic(), 0.05)))
        except TimeoutError:
            raise Rejected("% Regular expression is too complex.") from None

    return matches


def filtered(output: str, args: Args) -> str:
    matches, lines = matcher(args["pattern"]), output.splitlines()
    match args.get("how"):
        case "include" | "exclude" as how:
            lines = [line for line in lines if matches(line) == (how == "include")]
        case "begin":
            lines = lines[next((i for i, line in enumerate(lines) if matches(line)), len(lines)) :]
        case "count":
            return f"Number of lines which match regexp = {sum(map(matches, lines))}"
        case _:
            wanted = args.get("only") != "exclude"
            inside = _sections(lines, matches)
            lines = [line for line, kept in zip(lines, inside, strict=True) if kept == wanted]
    return "\n".join(lines)


def _sections(lines: list[str], matches: Callable[[str], bool]) -> list[bool]:
    """For each line, whether it matches or is indented under one that does."""
    inside = []
    depth = None
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if depth is None or indent <= depth:
            depth = indent if matches(line) else None
        inside.append(depth is not None)
    return inside
