"""Reads a reply of either provider, whole or streamed, for what it said and what it used."""

import json
from dataclasses import dataclass
from typing import Any

from orchestrator.agents.specs import Prices
from orchestrator.ani.operations import Json

_PROMPT_COUNTS = ("prompt_tokens", "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_COMPLETION_COUNTS = ("completion_tokens", "output_tokens")


@dataclass(frozen=True)
class Reading:
    text: str
    reasoning: str
    version: str | None
    prompt_tokens: int | None
    completion_tokens: int | None


@dataclass
class Meter:
    """Totals. A count stays None while the endpoint reports none."""

    rounds: int = 0
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    version: str | None = None

    @property
    def tokens(self) -> int:
        return (self.prompt_tokens or 0) + (self.completion_tokens or 0)

    def add(self, reading: Reading) -> None:
        self.rounds += 1
        self.version = reading.version or self.version
        self.prompt_tokens = _total(self.prompt_tokens, reading.prompt_tokens)
        self.completion_tokens = _total(self.completion_tokens, reading.completion_tokens)

    def cost(self, prices: Prices | None) -> float | None:
        if prices is None or self.prompt_tokens is None or self.completion_tokens is None:
            return None
        return (self.prompt_tokens * prices.prompt + self.completion_tokens * prices.completion) / 1e6


def read(body: str) -> Reading | None:
    """None if the body is no model's reply, as when a proxy answers 200 with a page or an error."""
    try:
        return _reading(_events(body))
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        return None


def _events(body: str) -> list[Json]:
    if body.lstrip().startswith("{"):
        return [json.loads(body)]
    lines = (line.removeprefix("data:").strip() for line in body.split("\n") if line.startswith("data:"))
    return [json.loads(line) for line in lines if line != "[DONE]"]


def _reading(events: list[Json]) -> Reading | None:
    usage: Json = {}
    version = None
    parts: list[Json] = []
    answered = False
    for event in events:
        # Anthropic's stream opens with the message inside an event.
        event = event["message"] if event.get("type") == "message_start" else event
        choice = (event.get("choices") or [{}])[0]
        if event.get("error") or choice.get("finish_reason") == "error":
            return None
        usage |= {name: count for name, count in (event.get("usage") or {}).items() if count is not None}
        version = event.get("model") or version
        found = [choice.get("message"), choice.get("delta"), event.get("delta"), *event.get("content", [])]
        parts += [part for part in found if part]
        answered = answered or bool(parts) or "content" in event
    if not answered:
        return None
    return Reading(
        text="".join(text_of(part.get("content")) or text_of(part.get("text")) for part in parts),
        reasoning="".join(reasoning_of(part) for part in parts),
        version=version if isinstance(version, str) else None,
        prompt_tokens=_total(*(usage.get(name) for name in _PROMPT_COUNTS)),
        completion_tokens=_total(*(usage.get(name) for name in _COMPLETION_COUNTS)),
    )


def text_of(content: Any) -> str:
    """Content is a string or a list of parts, by the server."""
    if isinstance(content, list):
        return "".join(text_of(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def reasoning_of(part: Json) -> str:
    return text_of(part.get("reasoning_content") or part.get("reasoning") or part.get("thinking"))


def _total(*counts: object) -> int | None:
    known = [count for count in counts if isinstance(count, int)]
    return sum(known) if known else None
