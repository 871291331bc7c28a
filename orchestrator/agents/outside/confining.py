"""Keeps a container from reaching the world through its model's provider."""

import re
from typing import Any

from orchestrator.ani.operations import Json

# Tools that the program runs itself, and the searches among them. Any other runs at the provider.
_OWN_TOOL = re.compile(
    r"function|custom|namespace|local_shell|apply_patch|computer.*|(bash|text_editor|memory)_\d+|tool_search.*"
)
# Each gives the model tools or a machine at the provider, or a stored prompt that may.
_FIELDS = ("web_search_options", "search_parameters", "plugins", "mcp_servers", "container", "prompt")


def confined(request: Json) -> tuple[Json, list[str]]:
    """The request without what would run at the provider, and the names of that."""
    removed = [name for name in _FIELDS if name in request]
    kept = {name: value for name, value in request.items() if name not in removed}
    if isinstance(tools := request.get("tools"), list):
        removed += [str(tool.get("type"))[:100] for tool in tools if not _is_own(tool)]
        kept["tools"] = list(filter(_is_own, tools))
        if tools and not kept["tools"]:
            kept = {name: value for name, value in kept.items() if name not in ("tools", "tool_choice")}
    return kept, removed


def _is_own(tool: Any) -> bool:
    if not isinstance(tool, dict):
        return True
    if tool.get("type") == "shell":
        return tool.get("environment") is None or tool["environment"] == {"type": "local"}
    return bool(_OWN_TOOL.fullmatch(str(tool.get("type") or "custom")))
