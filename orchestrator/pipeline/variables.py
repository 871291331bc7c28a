"""Fills in `${VARIABLE}` and `${VARIABLE:-default}` in a pipeline. `$${` stands for `${` itself."""

import os
import re
from collections.abc import Callable
from typing import Any

from orchestrator.errors import InputError
from orchestrator.task.strict import Place
from orchestrator.task.syntax import line_of

_REFERENCE = re.compile(r"\$(?:(?P<escape>\$)(?=\{)|\{(?P<name>[A-Za-z_]\w*)(?::-(?P<default>[^{}]*))?\})")


def expand_pipeline(data: Any, name: str, text: str) -> Any:
    """An unset variable is an error, except in an agent whose model has no name: that one is skipped."""
    unset: list[tuple[Place, str]] = []
    expanded = _expand(data, (), lambda place, variable: unset.append((place, variable)))
    for place, variable in unset:
        if not _in_agent_without_model(expanded, place):
            raise InputError(
                f"{name}, line {line_of(text, place)}: the variable {variable} is not set; set it, give it a "
                f"default as ${{{variable}:-default}}, or write $${{{variable}}} for that text itself"
            )
    return expanded


def _expand(value: Any, place: Place, on_unset: Callable[[Place, str], None]) -> Any:
    def substitute(match: re.Match[str]) -> str:
        if match["escape"]:
            return "$"
        found = os.environ.get(match["name"])
        if match["default"] is not None:
            return found or match["default"]
        if found is None:
            on_unset(place, match["name"])
        return found or ""

    if isinstance(value, str):
        return _REFERENCE.sub(substitute, value)
    if isinstance(value, list):
        return [_expand(item, (*place, index), on_unset) for index, item in enumerate(value)]
    # A task written in the pipeline means what it would in a file of its own.
    if isinstance(value, dict) and place[:1] != ("tasks",):
        return {key: _expand(item, (*place, key), on_unset) for key, item in value.items()}
    return value


def _in_agent_without_model(pipeline: Any, place: Place) -> bool:
    if len(place) < 3 or place[0] != "agents":
        return False
    agent = pipeline["agents"][place[1]]
    model = agent.get("model") if isinstance(agent, dict) else None
    if place[2] == "models" and len(place) > 4:
        model = agent["models"][place[3]]
    return isinstance(model, dict) and model.get("name") == ""
