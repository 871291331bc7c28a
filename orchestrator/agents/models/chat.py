"""A conversation with a model, whoever provides it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import httpx2

from orchestrator.agents.models.gateway import Answer
from orchestrator.ani.operations import Json

# The SDKs talk to a gateway, which knows the real address and key.
GATEWAY_URL = "http://gateway.invalid"
NO_KEY = "held-by-the-gateway"
# Providers refuse a history with an empty message in it.
SILENCE = "(no reply)"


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


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    failed: bool = False


@dataclass(frozen=True)
class ModelReply:
    text: str
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    # It ran into the cap on one reply's length.
    cut_off: bool = False
    refused: bool = False
    context_full: bool = False


class Refused(Exception):
    """A request got an error status in place of a reply."""

    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(Answer(response.status_code, response.text).summary)


class Chat(Protocol):
    """Keeps the history in the provider's own form, so that what must be sent back is."""

    def say(self, text: str) -> None: ...

    def give(self, results: Sequence[ToolResult]) -> None: ...

    def reply(self) -> ModelReply: ...


class DirectTransport(httpx2.BaseTransport):
    """Hands an SDK's requests to a function in this process."""

    def __init__(self, answer: Callable[[str, bytes, Mapping[str, str]], Answer]) -> None:
        self._answer = answer

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        answer = self._answer(request.url.path, request.read(), request.headers)
        return httpx2.Response(answer.status, headers={"content-type": answer.content_type}, text=answer.body)


def open_chat(
    provider: str, transport: httpx2.BaseTransport, system: str, tools: Sequence[Tool] = ()
) -> Chat:
    # An SDK takes seconds to import.
    client = httpx2.Client(transport=transport, timeout=None)
    if provider == "anthropic":
        from orchestrator.agents.models.anthropic import AnthropicChat

        return AnthropicChat(client, system, tools)
    from orchestrator.agents.models.openai import OpenAiChat

    return OpenAiChat(client, system, tools)
