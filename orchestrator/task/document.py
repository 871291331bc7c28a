"""The one reader of users' JSON and YAML files. Its errors name the file, the place and the cure."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from orchestrator.atomic import PRIVATE, replace_file
from orchestrator.errors import InputError
from orchestrator.task import syntax
from orchestrator.task.strict import Place, Problem, suggestion

Model = TypeVar("Model", bound=BaseModel)

_SHOWN_PROBLEMS = 8
_WANTED = {
    "model_type": "a mapping of keys to values",
    "model_attributes_type": "a mapping of keys to values",
    "dict_type": "a mapping of keys to values",
    "tuple_type": "a list",
    "list_type": "a list",
    "string_type": "text (put it in quotes)",
}


def read_document(path: Path, model: type[Model]) -> Model:
    return parse_document(read_text(path), str(path), model)


def parse_document(text: str, name: str, model: type[Model]) -> Model:
    return validate(parse_data(text, name), model, name, text)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return syntax.decode(file.read(syntax.MAX_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def parse_data(text: str, name: str) -> Any:
    """JSON if `name` ends in .json or .gns3, and otherwise YAML."""
    if not text.strip():
        raise InputError(f"{name}: the file is empty")
    is_json = name.lower().endswith((".json", ".gns3"))
    return syntax.parse_json(text, name) if is_json else syntax.parse_yaml(text, name)


def validate(data: Any, model: type[Model], name: str, text: str | None = None) -> Model:
    """`data` as a `model`. With the `text` that it came from, errors name lines too."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = _causes(error.errors(include_url=False))
    lines = [_describe(problem, data, name, text) for problem in problems[:_SHOWN_PROBLEMS]]
    if len(problems) > _SHOWN_PROBLEMS:
        lines.append(f"and {len(problems) - _SHOWN_PROBLEMS} more")
    raise InputError("\n".join(dict.fromkeys(lines)))


def format_document(data: Any, name: str) -> str:
    """The inverse of `parse_data`."""
    if name.lower().endswith(".json"):
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def write_document(path: Path, data: Any, *, private: bool = False) -> None:
    write_text(path, format_document(data, path.name), private=private)


def write_text(path: Path, text: str, encoding: str = "utf-8", *, private: bool = False) -> None:
    """Write atomically. A `private` file is for its owner alone, whatever mode it had."""
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text.encode(encoding), PRIVATE if private else None)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        if tag.endswith(":str") and "\n" in value:
            style = "|"
        elif tag.endswith(":str") and syntax.reads_as_other(value):
            style = "'"
        return super().represent_scalar(tag, value, style)


def _causes(problems: list[ErrorDetails]) -> list[ErrorDetails]:
    """Leave out that a list is too short when that is only because its items were refused."""
    around = {problem["loc"][:n] for problem in problems for n in range(len(problem["loc"]))}
    return [p for p in problems if not (p["type"] == "too_short" and p["loc"] in around)]


def _describe(problem: ErrorDetails, data: Any, name: str, text: str | None) -> str:
    cause = problem.get("ctx", {}).get("error")
    place = _in_data((*problem["loc"], *(cause.place if isinstance(cause, Problem) else ())), data)
    line = syntax.line_of(text, place) if text else None
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place).removeprefix(".")
    where = ", ".join(
        part for part in (name, f"line {line}" if line else "", f"at {path}" if path else "") if part
    )
    return f"{where}: {cause if isinstance(cause, Exception) else _message(problem)}"


def _message(problem: ErrorDetails) -> str:
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "missing":
        return f"the key {problem['loc'][-1]!r} is missing; add it"
    if kind in ("too_short", "string_too_short") and context["min_length"] == 1:
        return "this is empty; give at least one" if kind == "too_short" else "this is empty; fill it in"
    if kind == "union_tag_not_found":
        return f"the key {context['discriminator']} is missing; add it"
    if kind == "union_tag_invalid":
        key, known = context["discriminator"].strip("'"), re.findall("'(.*?)'", context["expected_tags"])
        return f"unknown {key} {context['tag']!r}; {suggestion(context['tag'], known)}"
    if kind == "too_long":
        return f"more than {context['max_length']} items, which is the limit"
    found = "nothing" if problem["input"] is None else repr(problem["input"])
    wanted = f"should be {_WANTED[kind]}" if kind in _WANTED else problem["msg"].removeprefix("Input ")
    return f"{wanted}, but is {found[:60]}{'...' * (len(found) > 60)}"


def _in_data(location: Place, data: Any) -> Place:
    """The steps of pydantic's location that the user wrote: it also holds the names of union members."""
    place = []
    for step in location:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            place.append(step)
            data = data[step]
    return tuple(place)
