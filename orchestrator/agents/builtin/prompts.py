"""Prompt templates: ours, or those that a pipeline puts in their place."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from orchestrator.agents.specs import BuiltInSpec, PromptName, ReactSpec
from orchestrator.errors import InputError

_OURS = Path(__file__).with_name("prompts")
_COMMON = {"intents", "rules", "hints", "limits", "kind", "knowledge", "text_protocol"}
_VARIABLES: dict[PromptName, set[str]] = {
    "task": {"topology", "configs", "manual"},
    "text-protocol": {"tools"},
    "nudge": {"cut_off"},
}


def load(spec: BuiltInSpec, folder: Path) -> dict[str, str]:
    """The text of each template that the agent uses."""
    used: list[PromptName] = [spec.kind, "task", "nudge"]
    if isinstance(spec, ReactSpec) and spec.tools == "text":
        used.append("text-protocol")
    if isinstance(spec, ReactSpec) and spec.summariser:
        used.append("summary")
    if unused := [name for name in spec.prompts if name not in used]:
        raise InputError(f"it has no use for the prompt {unused[0]!r}; it uses: {', '.join(used)}")
    paths = {
        name: folder / spec.prompts[name] if name in spec.prompts else _OURS / f"{name}.md" for name in used
    }
    return {name: _read(name, path) for name, path in paths.items()}


def opening(task: Mapping[str, Any]) -> dict[str, str]:
    """The `system` and `user` prompts of `react`, for other agents. `task` is as `get-task` gives it."""
    names: tuple[PromptName, ...] = ("react", "task")
    templates = {str(name): _read(name, _OURS / f"{name}.md") for name in names}
    values = {**task, "kind": "program", "knowledge": False, "topology": None, "manual": ""}
    system, first = (render(templates, name, values) for name in names)
    return {"system": system, "user": first}


def for_program(task: Mapping[str, Any], *, mcp: bool) -> str:
    """In one text, for an agent that brings its own system prompt."""
    system, first = opening(task).values()
    way = ["You reach the network through the tools of the MCP server `netconfbench`."] if mcp else []
    return "\n\n".join([system, *way, first])


def render(templates: Mapping[str, str], name: str, values: Mapping[str, Any]) -> str:
    try:
        return _environment().from_string(templates[name]).render(values).strip()
    except (TemplateError, TypeError, ValueError) as error:
        raise InputError(f"the prompt {name!r} cannot be filled in: {error}") from error


def _environment() -> SandboxedEnvironment:
    return SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _read(name: PromptName, path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8")
        wanted = meta.find_undeclared_variables(_environment().parse(text))
    except (OSError, UnicodeError, TemplateError) as error:
        raise InputError(f"cannot read the prompt {path}: {error}") from error
    known = _COMMON | _VARIABLES.get(name, set())
    if unknown := sorted(wanted - known):
        raise InputError(
            f"{path}: there is no variable {unknown[0]!r}; there are: {', '.join(sorted(known))}"
        )
    return text
