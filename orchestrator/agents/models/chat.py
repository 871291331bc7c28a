"""OpenAI's Chat Completions API, as the many compatible servers speak it."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from orchestrator.agents.models.faults import Fault, reported
from orchestrator.agents.models.reply import (
    SILENCE,
    End,
    Reply,
    ToolCall,
    ToolResult,
    Turn,
    Usage,
    arguments_of,
    text_of,
    total,
    unparsed,
)
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.operations import Json

PATH = "/chat/completions"

# Servers that send one of these want it back while the model works through its tools.
_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
# Without a reasoning parser, a server leaves the thoughts in the text, at times with no opening tag.
_THINKING = re.compile(r"\s*(?:<think>)?(.*?)</think>(.*)|\s*<think>(.*)", re.DOTALL)
# These come in pieces. Any other field comes whole, and from some servers again with each piece.
_TEXTS = ("content", "refusal", "reasoning_content", "reasoning", "arguments", "text", "summary", "thinking")
_ENDS: dict[str, End] = {"length": "output_limit", "model_length": "context_limit"}


def request(turn: Turn, history: list[Json]) -> Json:
    # DeepSeek wants the field on each of its messages, also where it thought nothing.
    if any("reasoning_content" in message for message in history):
        history = [{"reasoning_content": "", **m} if m["role"] == "assistant" else m for m in history]
    functions = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in turn.tools]
    tools = {"tools": [{"type": "function", "function": each} for each in functions]} if functions else {}
    return {"messages": [{"role": "system", "content": turn.system}, *history], **tools}


def results(given: Sequence[ToolResult]) -> list[Json]:
    return [{"role": "tool", "tool_call_id": result.call.id, "content": result.text} for result in given]


def settings(model: ModelSpec, request: Json) -> Json:
    params = dict(model.params)
    if "max_tokens" in params and not model.base_url:
        params["max_completion_tokens"] = params.pop("max_tokens")
    return {"stream_options": {"include_usage": True}, **params} if request.get("stream") else params


def fold(events: Iterable[Json]) -> Json:
    """The SDK's accumulator is for OpenAI alone: it fails on Gemini's calls and on Mistral's parts."""
    body: Json = {}
    choice: Json = {"message": {}, "finish_reason": None}
    for event in events:
        body |= {name: event[name] for name in ("model", "usage") if event.get(name)}
        pieces = [piece for piece in event.get("choices") or [] if not piece.get("index")]
        for piece in pieces:
            _grow(choice["message"], piece.get("delta") or {})
            choice |= {name: value for name, value in piece.items() if value and name != "delta"}
        # The count on its own closes a stream too.
        if event.get("usage") and not pieces and choice["message"]:
            choice["finish_reason"] = choice["finish_reason"] or "stop"
    choice["finish_reason"] = choice["finish_reason"] or "unfinished"
    return {**body, "choices": [choice]}


def usage(body: Json) -> Usage:
    counts = body.get("usage") or {}
    cache = counts.get("prompt_tokens_details") or {}
    prompt, completion = total(counts.get("prompt_tokens")), total(counts.get("completion_tokens"))
    # Gemini and Grok count thinking in the total alone.
    rest = max(0, (total(counts.get("total_tokens")) or 0) - prompt - (completion or 0)) if prompt else 0
    thinking = total((counts.get("completion_tokens_details") or {}).get("reasoning_tokens"))
    return Usage(
        prompt,
        total(completion, rest or None),
        total(cache.get("cached_tokens", counts.get("prompt_cache_hit_tokens"))),
        total(cache.get("cache_write_tokens")),
        rest or thinking,
    )


def read(body: Json, request: Json) -> Reply:
    choice = body["choices"][0]
    finish = str(choice.get("finish_reason"))
    if choice.get("error"):
        raise reported(choice["error"])
    if finish in ("error", "insufficient_system_resource", "unfinished"):
        raise Fault(0, f"the server broke off its reply: {finish}")
    if "malformed_function_call" in finish.lower():
        return unparsed(finish)
    message = (choice.get("message") or {}) if "content_filter" in finish else choice["message"]
    content, refusal = message.get("content"), text_of(message.get("refusal"))
    end = "refusal" if refusal or "content_filter" in finish else _ENDS.get(finish, "whole")
    text, tagged = _split(text_of(content))
    given = (message.get("tool_calls") or []) if end == "whole" and request.get("tools") else []
    calls = _calls(given, request)
    kept: Json = {"role": "assistant", "content": text or ("" if calls else SILENCE)}
    kept |= {name: message[name] for name in _REASONING_FIELDS if message.get(name)}
    if message.get("reasoning_content") == "":
        kept["reasoning_content"] = ""
    # Mistral's thoughts are parts of the content, and go back as such.
    if parts := text_of(content, "thinking") if isinstance(content, list) else "":
        kept["content"] = content
    if calls:
        kept["tool_calls"] = [_for_history(*pair) for pair in zip(given, calls, strict=True)]
    reasoning = text_of(message.get("reasoning_content") or message.get("reasoning")) or parts or tagged
    return Reply(text or refusal, reasoning, calls, end, refusal, [kept])


def _grow(whole: Json, delta: Json) -> None:
    for name, piece in delta.items():
        held = whole.get(name)
        if isinstance(piece, list) or (isinstance(held, list) and piece):
            whole[name] = parts = _parts(held)
            for part in _parts(piece):
                _add_part(parts, part)
        elif isinstance(piece, dict):
            whole[name] = held or {}
            _grow(whole[name], piece)
        elif name in _TEXTS and isinstance(held, str):
            whole[name] += piece or ""
        elif piece or held is None:
            whole[name] = piece


def _parts(content: Any) -> list[Json]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}] if content else []


def _add_part(parts: list[Json], part: Json) -> None:
    """A piece goes on with the last part of its index, unless it shows itself to be another."""
    index, is_call = part.get("index"), "function" in part
    earlier = parts if is_call else parts[-1:]
    held = next((each for each in reversed(earlier) if index in (None, each.get("index"))), None)
    if held is None or _is_another(part, held):
        parts.append(held := {})
    _grow(held, part)


def _is_another(part: Json, held: Json) -> bool:
    differs = any(part.get(key) and held.get(key) not in (None, "", part[key]) for key in ("id", "type"))
    if "function" not in part:
        return differs
    # A call starts with its name. Gemini gives it no index, and at times no id.
    unmarked = part.get("index") is None and not part.get("id")
    return bool((part["function"] or {}).get("name")) and (differs or unmarked)


def _split(content: str) -> tuple[str, str]:
    match = _THINKING.fullmatch(content)
    return ((match[2] or "").strip(), (match[1] or match[3] or "").strip()) if match else (content, "")


def _calls(given: list[Json], request: Json) -> list[ToolCall]:
    used = {message.get("tool_call_id") for message in request.get("messages", [])}
    calls = []
    for call in given:
        function, identifier = call.get("function") or {}, call.get("id")
        if not identifier or identifier in used:
            identifier = f"call{len(used):05}"
        used.add(identifier)
        name = text_of(function.get("name"))
        calls.append(ToolCall(str(identifier), name, arguments_of(function.get("arguments"))))
    return calls


def _for_history(given: Json, call: ToolCall) -> Json:
    name, arguments = call.mended()
    signed = {field: given[field] for field in _REASONING_FIELDS if given.get(field)}
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": call.id, "type": "function", "function": function, **signed}
