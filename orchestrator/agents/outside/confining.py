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
_PLACES = ("image_url", "file_url", "video_url", "audio_url", "source")


def confined(request: Json) -> tuple[Json, list[str]]:
    """The request without what would run at the provider, and the names of that."""
    removed = [name for name in _FIELDS if name in request]
    kept = {name: value for name, value in request.items() if name not in removed}
    kept = _within(kept, removed)
    if request.get("tools") and not kept["tools"]:
        kept = {name: value for name, value in kept.items() if name not in ("tools", "tool_choice")}
    return kept, removed


def _within(part: Any, removed: list[str]) -> Any:
    """A message can bring tools too."""
    if not isinstance(part, dict):
        return part
    kept = dict(part)
    for name in ("tools", "messages", "input", "system", "content", "output"):
        if isinstance(items := part.get(name), list):
            stays = _is_own if name == "tools" else _is_inline
            removed += [str(item.get("type"))[:100] for item in items if not stays(item)]
            kept[name] = [_within(item, removed) for item in items if stays(item)]
    return kept


def _is_inline(part: Any) -> bool:
    """Not an image or a document that the provider would fetch."""
    # A search result's `source` is only a citation.
    if not isinstance(part, dict) or part.get("type") == "search_result":
        return True
    places = (part.get(name) for name in _PLACES)
    urls = (place.get("url") if isinstance(place, dict) else place for place in places)
    return all(url.startswith("data:") for url in urls if isinstance(url, str))


def _is_own(tool: Any) -> bool:
    if not isinstance(tool, dict):
        return True
    if tool.get("type") == "shell":
        return tool.get("environment") is None or tool["environment"] == {"type": "local"}
    return bool(_OWN_TOOL.fullmatch(str(tool.get("type") or "custom")))
