"""Any OpenAI-compatible endpoint, through the official SDK."""

import json
import re
from collections.abc import Sequence
from typing import Any

import httpx2
import openai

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
from orchestrator.agents.models.gateway import Answer
from orchestrator.agents.models.meter import reasoning_of, text_of
from orchestrator.ani.journal import plain
from orchestrator.ani.operations import Json

# Servers that send one of these want it back while the model works through its tools.
_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
# Without a reasoning parser, a server leaves the thoughts in the text, at times with no opening tag.
_THINKING = re.compile(r"\s*(?:<think>)?(.*?)</think>(.*)|\s*<think>(.*)", re.DOTALL)


class OpenAiChat:
    def __init__(self, client: httpx2.Client, system: str, tools: Sequence[Tool]) -> None:
        sdk = openai.OpenAI(api_key=NO_KEY, base_url=f"{GATEWAY_URL}/v1", max_retries=0, http_client=client)
        self._completions = sdk.chat.completions.with_raw_response
        self._messages: list[Any] = [{"role": "system", "content": system}]
        self._ids: set[str] = set()
        self._tools: list[Any] = [
            {
                "type": "function",
                "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
            }
            for tool in tools
        ]

    def say(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def give(self, results: Sequence[ToolResult]) -> None:
        for result in results:
            if result.call.id:
                self._messages.append(
                    {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
                )
            else:
                self.say(result.text)

    def reply(self) -> ModelReply:
        try:
            response = self._completions.create(
                model="", messages=self._messages, tools=self._tools or openai.omit, timeout=None
            )
        except openai.APIStatusError as error:
            return self._garbled(error)
        # Read raw: compatible servers add fields and bend types.
        choice = plain(response.http_response.json())["choices"][0]
        message = choice["message"]
        text, thought = _split(text_of(message.get("content")))
        given = message.get("tool_calls") or [] if self._tools else []
        calls = tuple(self._call(call) for call in given)
        kept: Json = {"role": "assistant", "content": text or ("" if calls else SILENCE)}
        kept |= {name: message[name] for name in _REASONING_FIELDS if message.get(name)}
        if calls:
            kept["tool_calls"] = [_for_history(*pair) for pair in zip(given, calls, strict=True)]
        self._messages.append(kept)
        return ModelReply(
            text=text or text_of(message.get("refusal")),
            reasoning=reasoning_of(message) or thought,
            calls=calls,
            cut_off=choice.get("finish_reason") == "length",
            refused=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
        )

    def _garbled(self, error: openai.APIStatusError) -> ModelReply:
        """The model's mistake is a broken call like any other. The history gets no call for it to imitate."""
        answer = Answer(error.status_code, error.response.text)
        if not answer.garbled:
            raise Refused(error.response) from error
        self._messages.append({"role": "assistant", "content": SILENCE})
        return ModelReply("", calls=(ToolCall("", "", answer.summary),) if self._tools else ())

    def _call(self, call: Json) -> ToolCall:
        function = call.get("function") or {}
        identifier = call.get("id")
        if not identifier or identifier in self._ids:
            identifier = f"call{len(self._ids):05}"
        self._ids.add(identifier)
        return ToolCall(identifier, str(function.get("name") or ""), _arguments(function.get("arguments")))


def _split(content: str) -> tuple[str, str]:
    match = _THINKING.fullmatch(content)
    return ((match[2] or "").strip(), (match[1] or match[3] or "").strip()) if match else (content, "")


def _arguments(given: object) -> Json | str:
    if not isinstance(given, str):
        given = json.dumps({} if given is None else given)
    try:
        arguments = plain(json.loads(given.strip() or "{}"))
    except (ValueError, RecursionError):
        return given
    return arguments if isinstance(arguments, dict) else given


def _for_history(given: Json, call: ToolCall) -> Json:
    """Servers parse the history, and fail every later request over one broken call in it."""
    function = {
        "name": re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "unnamed",
        "arguments": json.dumps(call.arguments if isinstance(call.arguments, dict) else {}),
    }
    signed = {name: given[name] for name in _REASONING_FIELDS if given.get(name)}
    return {"id": call.id, "type": "function", "function": function, **signed}
