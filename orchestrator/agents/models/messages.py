"""Anthropic's Messages API."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from orchestrator.agents.models.faults import Fault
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

PATH = "/messages"

# The API requires a cap. This is the most that any model allows; the gateway lowers it for the others.
_MAX_TOKENS = 128_000
_ENDS: dict[str, End] = {
    "max_tokens": "output_limit",
    "refusal": "refusal",
    "model_context_window_exceeded": "context_limit",
}


def request(turn: Turn, history: list[Json]) -> Json:
    tools = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in turn.tools]
    asked = {"system": turn.system, "messages": history, "max_tokens": _MAX_TOKENS}
    return {**asked, "tools": tools} if tools else asked


def results(given: Sequence[ToolResult]) -> list[Json]:
    blocks = [
        {"type": "tool_result", "tool_use_id": each.call.id, "content": each.text, "is_error": each.failed}
        for each in given
    ]
    return [{"role": "user", "content": blocks}]


def settings(model: ModelSpec, request: Json) -> Json:
    """Other providers cache unasked. A request that marks its own places may have used all that it can."""
    if '"cache_control":' in json.dumps(request):
        return dict(model.params)
    return {"cache_control": {"type": "ephemeral"}, **model.params}


def fold(events: Iterable[Json]) -> Json:
    """A call's input stays text. The SDK's accumulator would mend half a call, and raise on a broken one."""
    body: Json = {}
    counts: Json = {}
    blocks: dict[int, Json] = {}
    pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for event in events:
        about = event.get("message") or event
        counts |= {name: count for name, count in (about.get("usage") or {}).items() if count is not None}
        if event.get("type") == "message_start":
            body = dict(about)
        elif event.get("type") == "message_delta":
            body |= event["delta"]
        elif event.get("type") == "content_block_start":
            blocks[event["index"]] = dict(event["content_block"])
        elif event.get("type") == "content_block_delta":
            for name in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                pieces[event["index"], name].append(event["delta"][name])
    for (index, name), parts in pieces.items():
        if name == "partial_json":
            blocks[index]["input"] = "".join(parts) or blocks[index].get("input")
        else:
            blocks[index][name] = (blocks[index].get(name) or "") + "".join(parts)
    end = body.get("stop_reason") or "unfinished"
    return {**body, "content": list(blocks.values()), "usage": counts, "stop_reason": end}


def usage(body: Json) -> Usage:
    counts = body.get("usage") or {}
    cached, written = counts.get("cache_read_input_tokens"), counts.get("cache_creation_input_tokens")
    return Usage(
        total(counts.get("input_tokens"), cached, written),
        total(counts.get("output_tokens")),
        total(cached),
        total(written),
        total((counts.get("output_tokens_details") or {}).get("thinking_tokens")),
    )


def read(body: Json, request: Json) -> Reply:
    if body.get("stop_reason") == "unfinished":
        raise Fault(0, "the server broke off its reply: unfinished")
    blocks = [block for block in body["content"] if block["type"] != "text" or _joined([block], "text")]
    text, end = _joined(blocks, "text"), _ENDS.get(body.get("stop_reason") or "", "whole")
    # Thinking blocks are signed, and go back exactly as they came, even empty.
    whole = blocks if end == "whole" else []
    calls = [_call(block) for block in whole if block["type"] == "tool_use"]
    kept = [_for_history(block) for block in whole]
    if not (whole and text) and not calls:
        kept.append({"type": "text", "text": text or SILENCE})
    details = body.get("stop_details") or {}
    detail = ": ".join(filter(None, (text_of(details.get(name)) for name in ("category", "explanation"))))
    history = [{"role": "assistant", "content": kept}]
    return Reply(text, _joined(blocks, "thinking"), calls, end, detail, history)


def _joined(blocks: list[Json], kind: str) -> str:
    return "\n".join(text_of(block.get(kind)) for block in blocks if block["type"] == kind).strip()


def _call(block: Json) -> ToolCall:
    return ToolCall(str(block["id"]), text_of(block["name"]), arguments_of(block.get("input")))


def _for_history(block: Json) -> Json:
    return {**block, "input": _call(block).mended()[1]} if block["type"] == "tool_use" else block
