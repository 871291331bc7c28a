"""Bytes to plain data: encodings, JSON and YAML, within stated limits."""

import json
import re
from typing import Any

import yaml
from yaml.composer import Composer
from yaml.resolver import BaseResolver

from orchestrator.errors import InputError
from orchestrator.task.strict import Place, WrittenFloat

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 200_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_YAML_CURE = "check the indentation and quotes"
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"
_TOO_MANY = f"more than {MAX_VALUES:,} values or {MAX_BYTES >> 20} MiB of text, which is the limit"
# YAML 1.2's core schema less octal and hex, so that `no`, `010` and `65000:10` stay text.
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")


def decode(raw: bytes, name: str) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark, and with any line ends."""
    if len(raw) > MAX_BYTES:
        raise InputError(f"{name}: larger than {MAX_BYTES >> 20} MiB, which is the limit")
    encoding = json.detect_encoding(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: not {encoding.upper()} text; save the file as UTF-8"
        ) from None
    return re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff"))


def parse_json(text: str, name: str) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in pairs:
            if key in data:
                # JSON's parser keeps no positions, but YAML's reads the same text and names the line.
                raise InputError(_duplicate_in(text, name) or f"{name}: {_twice(key)}")
            data[key] = value
        return data

    try:
        data = json.loads(text, object_pairs_hook=mapping, parse_float=_written)
    except json.JSONDecodeError as error:
        where = f"{name}, line {error.lineno}, column {error.colno}"
        cure = _pasting_cure(text, error.lineno - 1) or _json_cure(text, error.pos)
        raise InputError(f"{where}: not valid JSON: {error.msg}; {cure}") from None
    except RecursionError:
        raise InputError(f"{name}: {_TOO_DEEP}") from None
    except ValueError:
        raise InputError(f"{name}: holds a number of thousands of digits") from None
    _check_size(data, name)
    return data


def parse_yaml(text: str, name: str) -> Any:
    return _compose(text, name)[1]


def line_of(text: str, place: Place) -> int | None:
    """The line on which `place`, or the nearest value around it, starts."""
    try:
        node = _compose(text, "")[0]
    except InputError:
        return None
    line = None
    for step in place:
        if isinstance(node, yaml.MappingNode):
            start, node = next((pair for pair in node.value if pair[0].value == step), (None, None))
        elif isinstance(node, yaml.SequenceNode):
            start = node = next((item for index, item in enumerate(node.value) if index == step), None)
        else:
            break
        line = start.start_mark.line + 1 if start else line
    return line


def reads_as_other(text: str) -> bool:
    """Whether `text`, written in YAML without quotes, would be read as something else."""
    return text.lower() in _WORDS or bool(_INTEGER.fullmatch(text) or _FLOAT.fullmatch(text))


def _pasting_cure(text: str, line: int) -> str | None:
    """For what comes along with text that is copied from a page or a chat."""
    if text.lstrip().startswith("```"):
        return "remove the Markdown fence (```) around the content"
    if "\xa0" in "".join(text.split("\n")[max(line - 1, 0) : line + 1]):
        return "replace the no-break space here, or on the line above, with a plain one"
    return None


def _json_cure(text: str, position: int) -> str:
    ahead, behind = text[position : position + 1], text[:position].rstrip()[-1:]
    if ahead in ("/", "#"):
        return "JSON has no comments"
    if behind == "," and ahead in ("]", "}"):
        return "remove the comma before the closing bracket"
    if ahead and ahead in "'\u201c\u201d\u2018\u2019":
        return 'use straight double quotes (")'
    return "write a backslash as \\\\" if ahead == "\\" else "check the commas, quotes and brackets"


def _twice(key: str) -> str:
    return f"the key {key!r} appears twice; keep one"


def _duplicate_in(text: str, name: str) -> str | None:
    try:
        _compose(text, name)
    except InputError as error:
        return str(error) if "appears twice" in str(error) else None
    return None


def _written(text: str) -> float:
    if repr(float(text)) == text:
        return float(text)
    number = WrittenFloat(text)
    number.text = text
    return number


def _check_size(data: Any, name: str) -> None:
    """Walk the data as its readers will, with every alias expanded, but stop at the limits."""
    values = characters = 0
    pending = [(data, 0)]
    while pending:
        value, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise InputError(f"{name}: {_TOO_DEEP}")
        if isinstance(value, str):
            characters += len(value)
        elif isinstance(value, dict | list):
            values += len(value)
            pending += [(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value)]
        if values > MAX_VALUES or characters > MAX_BYTES:
            raise InputError(f"{name}: with any aliases expanded, {_TOO_MANY}")


class _Composer(Composer, BaseResolver):
    """PyYAML's own, over its quickest parser. The limits apply as it reads, before any harm is done."""

    def __init__(self, text: str, name: str) -> None:
        Composer.__init__(self)
        BaseResolver.__init__(self)
        parser: Any = _LOADER(text)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event = parser.get_event
        self._name = name
        self._depth = self._count = 0
        # Of each node that is complete. An alias shares its anchor's, so nothing is expanded here.
        self._values: dict[yaml.Node, Any] = {}

    def document(self) -> tuple[yaml.Node | None, Any]:
        root, value = None, None
        while self.check_node():
            if value is not None:
                raise self._refusal("a second document starts here; keep one in each file", self.peek_event())
            root = self.compose_document()
            value = self._values[root] if root else None
        return root, value

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        event = self.peek_event()
        self._spend(1, event)
        if isinstance(parent, yaml.MappingNode) and index is None and not isinstance(event, yaml.ScalarEvent):
            raise self._refusal("a key must be plain text; quote a value that starts with '{'", event)
        if isinstance(event, yaml.AliasEvent):
            if self.anchors.get(event.anchor) not in self._values:
                problem = f"the alias *{event.anchor} is not defined above; if it is text, quote it"
                raise self._refusal(problem, event)
            return super().compose_node(parent, index)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            problem = f"the tag {event.tag!r} is not supported; quote text that starts with '!'"
            raise self._refusal(problem, event)
        if self._depth >= MAX_DEPTH and not isinstance(event, yaml.ScalarEvent):
            raise self._refusal(_TOO_DEEP, event)
        # YAML lets an anchor be given again, and PyYAML does not.
        self.anchors.pop(event.anchor, None)
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(node, yaml.SequenceNode):
            self._values[node] = [self._values[item] for item in node.value]
        else:
            self._values[node] = self._mapping(node) if isinstance(node, yaml.MappingNode) else _scalar(event)
        return node

    def _mapping(self, node: yaml.MappingNode) -> dict[str, Any]:
        data = {}
        for key, value in node.value:
            if key.value in data:
                raise self._refusal(_twice(key.value), key)
            data[key.value] = self._values[value]
        bases = data.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise self._refusal("'<<' merges mappings only", node)
            self._spend(len(base), node)
            data |= {key: item for key, item in base.items() if key not in data}
        return data

    def _spend(self, values: int, at: Any) -> None:
        self._count += values
        if self._count > 3 * MAX_VALUES:
            raise self._refusal(f"with any aliases expanded, {_TOO_MANY}", at)

    def _refusal(self, problem: str, at: Any) -> InputError:
        return InputError(f"{self._name}, line {at.start_mark.line + 1}: {problem}")


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.style or event.tag:
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return _written(text) if _FLOAT.fullmatch(text) else text


def _compose(text: str, name: str) -> tuple[yaml.Node | None, Any]:
    """The document's top node, and its data."""
    try:
        root, data = _Composer(text, name).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            raise InputError(f"{name}: {_TOO_DEEP}") from None
        line = error.problem_mark.line if error.problem_mark else 0
        tabbed = "\t" in "".join(text.split("\n")[line : line + 1])
        cure = _pasting_cure(text, line) or ("indent with spaces, not tabs" if tabbed else _YAML_CURE)
        raise InputError(f"{name}, line {line + 1}: not valid YAML: {error.problem}; {cure}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name}: not valid YAML: {str(error).splitlines()[0]}") from None
    _check_size(data, name)
    return root, data
