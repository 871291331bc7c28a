"""Adds an item to a list in a user's JSON or YAML file, and leaves every other character as it was."""

import json
import textwrap
from pathlib import Path
from typing import Any

import yaml

from orchestrator.errors import InputError
from orchestrator.task.document import format_document, parse_data, read_text, write_text


def append(path: Path, key: str, item: Any) -> None:
    """`key` is of the file's top mapping, and is made if it is missing."""
    text = read_text(path)
    data = parse_data(text, path.name)
    try:
        longer = _with(text, key, item)
        fits = parse_data(longer, path.name) == data | {key: [*(data.get(key) or []), item]}
    except (yaml.YAMLError, InputError):
        fits = False
    if not fits:
        raise InputError(f"{path}: `{key}` cannot be added to as it is written; write it as a plain list")
    raw = path.read_bytes()
    encoding = json.detect_encoding(raw)
    line_end = "\r\n" if "\r\n" in raw.decode(encoding) else "\n"
    write_text(path, longer.replace("\n", line_end), encoding)


def _with(text: str, key: str, item: Any) -> str:
    # JSON may be indented with tabs, and YAML, whose parser gives the positions, may not.
    root: Any = yaml.compose(text.replace("\t", " "), yaml.SafeLoader)
    held = next((value for name, value in root.value if name.value == key), None)
    if held is None:
        return _inserted(text, root, {key: [item]})
    return _inserted(text, held, [item])


def _inserted(text: str, node: yaml.Node, more: list[Any] | dict[str, Any]) -> str:
    """`more` joins the collection, in its style."""
    if getattr(node, "flow_style", True):
        last = _last(node)
        at = last.end_mark.index if last else node.start_mark.index + 1
        first = last and (node.value[0][0] if isinstance(node, yaml.MappingNode) else node.value[0])
        margin = _margin(text, (first or node).start_mark.index)
        inner = textwrap.dedent(json.dumps(more, indent=2, ensure_ascii=False)[2:-2])
        return f"{text[:at]}{',' * bool(last)}\n{textwrap.indent(inner, margin or '  ')}{text[at:]}"
    end = node
    while not getattr(end, "flow_style", True) and (last := _last(end)):
        end = last
    # After the line that ends the last value, with any comment on it.
    text += "\n" * (not text.endswith("\n"))
    at = text.index("\n", end.end_mark.index - 1) + 1
    head = node.value[0]
    margin = _margin(
        text,
        text.rfind("-", 0, head.start_mark.index) if isinstance(more, list) else head[0].start_mark.index,
    )
    return text[:at] + textwrap.indent(format_document(more, "yaml"), margin) + text[at:]


def _margin(text: str, index: int) -> str:
    line = text[text.rfind("\n", 0, index) + 1 :]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _last(node: yaml.Node) -> yaml.Node | None:
    if not isinstance(node, yaml.CollectionNode) or not node.value:
        return None
    last: yaml.Node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return last
