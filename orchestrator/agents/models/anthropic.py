"""Anthropic's Messages API, through the official SDK."""

import json
from collections.abc import Sequence
from typing import Any

import anthropic
import httpx2

from orchestrator.agents.models.chat import (
    GATEWAY_URL,
    NO_KEY,
    SILENCE,
    ModelReply,
    Refused,
    Tool,
    ToolCall,
    ToolResult,
)
from orchestrator.ani.journal import plain
from orchestrator.ani.operations import Json

# The API requires a cap. A model's `params` replace it.
_MAX_TOKENS = 8192


class AnthropicChat:
    def __init__(self, client: httpx2.Client, system: str, tools: Sequence[Tool]) -> None:
        sdk = anthropic.Anthropic(api_key=NO_KEY, base_url=GATEWAY_URL, max_retries=0, http_client=client)
        self._api = sdk.messages.with_raw_response
        self._system = system
        self._messages: list[Any] = []
        self._tools: list[Any] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in tools
        ]

    def say(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def give(self, results: Sequence[ToolResult]) -> None:
        blocks = [
            {"type": "tool_result", "tool_use_id": r.call.id, "content": r.text, "is_error": r.failed}
            for r in results
        ]
        self._messages.append({"role": "user", "content": blocks})

    def reply(self) -> ModelReply:
        try:
            response = self._api.create(
                model="",
                max_tokens=_MAX_TOKENS,
                system=self._system,
                messages=self._messages,
                tools=self._tools or anthropic.omit,
                timeout=None,
            )
        except anthropic.APIStatusError as error:
            raise Refused(error.response) from error
        # Read raw: thinking blocks are signed, and must go back exactly as they came.
        message = plain(response.http_response.json())
        blocks = [
            block for block in message["content"] if _joined([block], "text") or block["type"] != "text"
        ]
        text = _joined(blocks, "text")
        calls = tuple(_call(block) for block in blocks if block["type"] == "tool_use")
        kept = [_for_history(block) for block in blocks]
        if not text and not calls:
            kept.append({"type": "text", "text": SILENCE})
        self._messages.append({"role": "assistant", "content": kept})
        return ModelReply(
            text=text,
            reasoning=_joined(blocks, "thinking"),
            calls=calls,
            cut_off=message.get("stop_reason") == "max_tokens",
            refused=message.get("stop_reason") == "refusal",
            context_full=message.get("stop_reason") == "model_context_window_exceeded",
        )


def _joined(blocks: list[Json], kind: str) -> str:
    return "\n".join(block[kind] for block in blocks if block["type"] == kind).strip()


def _call(block: Json) -> ToolCall:
    given = block.get("input")
    return ToolCall(block["id"], block["name"], given if isinstance(given, dict) else json.dumps(given))


def _for_history(block: Json) -> Json:
    broken = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
    return {**block, "input": {}} if broken else block
