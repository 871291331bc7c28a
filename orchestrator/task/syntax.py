"""Bytes to plain data: encodings, JSON and YAML, within stated limits."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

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
    return _build(text, name).root


def line_of(text: str, place: Place) -> int | None:
    """The line on which `place`, or the nearest value around it, starts."""
    try:
        lines = _build(text, "").lines
    except InputError:
        return None
    return next((lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in lines), None)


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
        _build(text, name)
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


@dataclass
class _Open:
    """A list or mapping whose end has not been read yet."""

    value: list[Any] | dict[str, Any]
    place: Place
    anchor: str | None
    key: str | None = None


@dataclass
class _Builder:
    """Builds data from YAML's events, without recursion, so that limits apply before any harm."""

    root: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    stack: list[_Open] = field(default_factory=list)
    anchors: dict[str | None, Any] = field(default_factory=dict)
    values: int = 0

    def take(self, event: Any) -> None:
        self._count(1)
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise ValueError(f"the tag {event.tag!r} is not supported; quote text that starts with '!'")
        if isinstance(event, yaml.CollectionEndEvent):
            closed = self.stack.pop()
            self._add(self._merged(closed.value), closed.anchor)
        elif isinstance(event, yaml.NodeEvent):
            self._node(event)
        elif isinstance(event, yaml.DocumentStartEvent) and self.root is not None:
            raise ValueError("a second document starts here; keep one in each file")

    def _count(self, values: int) -> None:
        self.values += values
        if self.values > 3 * MAX_VALUES:
            raise ValueError(f"with any aliases expanded, {_TOO_MANY}")

    def _node(self, event: Any) -> None:
        parent = self.stack[-1] if self.stack else None
        if parent and isinstance(parent.value, dict) and parent.key is None:
            self._key(parent, event)
            return
        place = (*parent.place, len(parent.value) if parent.key is None else parent.key) if parent else ()
        self.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.ScalarEvent):
            self._add(_scalar(event), event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ValueError(f"the alias *{event.anchor} is not defined above; if it is text, quote it")
            self._add(self.anchors[event.anchor], None)
        elif len(self.stack) >= MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        else:
            self.stack.append(
                _Open({} if isinstance(event, yaml.MappingStartEvent) else [], place, event.anchor)
            )

    def _key(self, parent: _Open, event: Any) -> None:
        if not isinstance(event, yaml.ScalarEvent):
            raise ValueError("a key must be plain text; quote a value that starts with '{'")
        if event.value in parent.value:
            raise ValueError(_twice(event.value))
        parent.key = event.value
        self.lines[(*parent.place, event.value)] = _line(event)

    def _add(self, value: Any, anchor: str | None) -> None:
        self.anchors[anchor] = value
        if not self.stack:
            self.root = value
        elif isinstance((parent := self.stack[-1]).value, list):
            parent.value.append(value)
        else:
            parent.value[str(parent.key)], parent.key = value, None

    def _merged(self, value: Any) -> Any:
        if not isinstance(value, dict) or "<<" not in value:
            return value
        bases = value.pop("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise ValueError("'<<' merges mappings only")
            self._count(len(base))
            value |= {key: item for key, item in base.items() if key not in value}
        return value


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.style or event.tag:
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return _written(text) if _FLOAT.fullmatch(text) else text


def _build(text: str, name: str) -> _Builder:
    builder = _Builder()
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            try:
                builder.take(event)
            except ValueError as error:
                raise InputError(f"{name}, line {_line(event)}: {error}") from None
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):
            raise InputError(f"{name}: {_TOO_DEEP}") from None
        line = error.problem_mark.line if error.problem_mark else 0
        tabbed = "\t" in "".join(text.split("\n")[line : line + 1])
        cure = _pasting_cure(text, line) or ("indent with spaces, not tabs" if tabbed else _YAML_CURE)
        raise InputError(f"{name}, line {line + 1}: not valid YAML: {error.problem}; {cure}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name}: not valid YAML: {str(error).splitlines()[0]}") from None
    _check_size(builder.root, name)
    return builder
