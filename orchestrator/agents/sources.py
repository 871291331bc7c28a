"""The user's Python files that make up an agent, found without running them."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path


def modules_in(root: Path, names: Iterable[str]) -> list[Path]:
    """The files of the modules that `root` has, and of what they import from it. Packages are whole."""
    found: set[Path] = set()
    seen, pending = set[str](), list(names)
    while pending:
        top = pending.pop().partition(".")[0]
        if top.isidentifier() and top not in seen:
            seen.add(top)
            files = [file for file in (root / f"{top}.py", *(root / top).rglob("*.py")) if file.is_file()]
            found.update(files)
            pending += [name for file in files for name in imports_of(file)]
    return sorted(found)


def imports_of(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        # It may be written for another Python.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
