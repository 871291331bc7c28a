"""OpenAI's Responses API. Nothing is stored with the provider: the history carries the reasoning items."""

import json
from collections.abc import Iterable, Sequence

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
)
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.operations import Json

PATH = "/responses"

# Only a program has custom tools, whose input is free text.
_CALLS = ("function_call", "custom_tool_call")


def request(turn: Turn, history: list[Json]) -> Json:
    # Strict, the default here, would make the model fill in every optional argument.
    tools = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema}
        | {"strict": False}
        for t in turn.tools
    ]
    stateless = {"store": False, "include": ["reasoning.encrypted_content"]}
    return {"instructions": turn.system, "input": history, **stateless, **({"tools": tools} if tools else {})}


def results(given: Sequence[ToolResult]) -> list[Json]:
    return [{"type": "function_call_output", "call_id": each.call.id, "output": each.text} for each in given]


def settings(model: ModelSpec, request: Json) -> Json:
    """`params` may use the names of Chat Completions."""
    params: Json = dict(model.params)
    for name in ("max_tokens", "max_completion_tokens"):
        if name in params:
            params["max_output_tokens"] = params.pop(name)
    if effort := params.pop("reasoning_effort", None):
        others = params.get("reasoning", request.get("reasoning"))
        params["reasoning"] = {**(others if isinstance(others, dict) else {}), "effort": effort}
    return params


def fold(events: Iterable[Json]) -> Json:
    body: Json = {"status": "unfinished"}
    items = []
    for event in events:
        if event.get("type") == "response.output_item.done":
            items.append(event["item"])
        elif event.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            body = {"status": event["type"].removeprefix("response."), **event["response"]}
        elif event.get("type") == "error":
            body["error"] = event
    return {**body, "output": body.get("output") or items}


def usage(body: Json) -> Usage:
    counts = body.get("usage") or {}
    cache = counts.get("input_tokens_details") or {}
    return Usage(
        total(counts.get("input_tokens")),
        total(counts.get("output_tokens")),
        total(cache.get("cached_tokens")),
        total(cache.get("cache_write_tokens")),
        total((counts.get("output_tokens_details") or {}).get("reasoning_tokens")),
    )


def read(body: Json, request: Json) -> Reply:
    if body.get("error"):
        raise reported(body["error"])
    status, items = body.get("status") or "completed", body["output"]
    why = text_of((body.get("incomplete_details") or {}).get("reason"))
    if status not in ("completed", "incomplete"):
        raise Fault(0, f"the server broke off its reply: {status}")
    said = [item.get("content") for item in items if item["type"] == "message"]
    thoughts = [item for item in items if item["type"] == "reasoning"]
    text = "\n".join(map(text_of, said)).strip()
    reasoning = "\n".join(text_of(item.get("content") or item.get("summary")) for item in thoughts).strip()
    refusal = "".join(text_of(parts, "refusal") for parts in said if isinstance(parts, list))
    end: End = "whole" if status == "completed" else "output_limit"
    if refusal or why == "content_filter":
        end = "refusal"
    calls = [_call(item) for item in items if item["type"] in _CALLS and end == "whole"]
    kept = [_for_history(item) for item in items if item["type"] != "reasoning" or _carries_thought(item)]
    # A reasoning item is refused unless the item that it led to follows it.
    while kept and kept[-1]["type"] == "reasoning":
        kept.pop()
    if end != "whole" or not (text or calls):
        kept = [{"role": "assistant", "content": text or SILENCE}]
    # Commentary announces a call. On its own it must not pass for a closing answer.
    phases = {item.get("phase") for item in items if item["type"] == "message"}
    if request.get("tools") and not calls and phases == {"commentary"}:
        text, reasoning = "", f"{reasoning}\n{text}".strip()
    return Reply(text or refusal, reasoning, calls, end, refusal or why, kept)


def _call(item: Json) -> ToolCall:
    given = arguments_of(item.get("arguments", item.get("input")))
    return ToolCall(str(item["call_id"]), text_of(item.get("name")), given)


def _carries_thought(item: Json) -> bool:
    """Else the provider would look for it by its id, among what it did not store."""
    return bool(item.get("encrypted_content") or item.get("content"))


def _for_history(item: Json) -> Json:
    if item["type"] != "function_call":
        return item
    name, arguments = _call(item).mended()
    return {**item, "name": name, "arguments": json.dumps(arguments)}
