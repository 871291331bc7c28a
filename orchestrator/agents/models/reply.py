"""What is said to a model and what it answers, whichever API carries it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from orchestrator.ani.journal import plain
from orchestrator.ani.operations import Json

# Providers refuse a history with an empty message in it.
SILENCE = "(no reply)"

# All but the first are a trial's stop reasons too.
End = Literal["whole", "output_limit", "context_limit", "refusal", "interrupted"]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # As the model wrote them when they are no JSON object.
    arguments: Json | str

    def mended(self) -> tuple[str, Json]:
        """For the history. Servers parse it, and fail every later request over one broken call there."""
        name = re.sub(r"[^\w-]", "_", self.name, flags=re.ASCII)[:64] or "unnamed"
        return name, self.arguments if isinstance(self.arguments, dict) else {}


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Turn:
    """Our next word in a conversation: some text, or the results of the last reply's calls."""

    system: str
    tools: Sequence[Tool] = ()
    text: str = ""
    results: Sequence[ToolResult] = ()


@dataclass(frozen=True)
class Usage:
    """As in `Efficiency`. A count is None while the endpoint reports none."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    thinking_tokens: int | None = None

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(total, vars(self).values(), vars(other).values()))

    @property
    def tokens(self) -> int:
        return total(self.prompt_tokens, self.completion_tokens) or 0


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    # Only a whole reply has any.
    calls: Sequence[ToolCall] = ()
    end: End = "whole"
    # What the provider said of that end.
    detail: str = ""
    # What the history gains, in the API's own form.
    kept: list[Json] = field(default_factory=list)


def total(*counts: object) -> int | None:
    known = [count for count in counts if isinstance(count, int)]
    return sum(known) if known else None


def text_of(content: Any, key: str = "text") -> str:
    """Content is a string or a list of parts, by the server."""
    if isinstance(content, list):
        return "".join(text_of(part.get(key)) for part in content if isinstance(part, dict))
    return plain(content) if isinstance(content, str) else ""


def arguments_of(given: object) -> Json | str:
    text = given if isinstance(given, str) else json.dumps({} if given is None else given)
    try:
        arguments = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        arguments = None
    found: Json | str = plain(arguments if isinstance(arguments, dict) else text)
    return found


def unparsed(evidence: str) -> Reply:
    """A call that the server could not parse. The history gets none for the model to imitate."""
    return Reply(calls=[ToolCall("", "", evidence)], kept=[{"role": "assistant", "content": SILENCE}])
