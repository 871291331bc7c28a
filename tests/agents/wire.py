"""A scripted reply in each API's form, whole and streamed, and what each API asks of a history."""

import json

VERSION = "scripted-2026-01"


def _text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def chat(say, number):
    message = {"role": "assistant", "content": say.text or None}
    if say.reasoning:
        message["reasoning_content"] = say.reasoning
    if say.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{number}_{n}",
                "type": "function",
                "function": {"name": name, "arguments": _text(given)},
            }
            for n, (name, given) in enumerate(say.calls)
        ]
    finish = say.finish[0] if say.finish else "tool_calls" if say.calls else "stop"
    return {
        "id": f"chat_{number}",
        "object": "chat.completion",
        "created": 0,
        "model": VERSION,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": say.usage or {"prompt_tokens": 100, "completion_tokens": 10},
    }


def chat_events(body, request):
    [choice] = body["choices"]
    message, deltas = choice["message"], [{"role": "assistant"}]
    for name in ("reasoning_content", "content"):
        deltas += [{name: half} for half in _halves(message[name])] if message.get(name) else []
    for index, call in enumerate(message.get("tool_calls", [])):
        pieces = [{**call, "function": {**call["function"], "arguments": ""}}]
        pieces += [{"function": {"arguments": half}} for half in _halves(call["function"]["arguments"])]
        deltas += [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
    chunk = {**body, "object": "chat.completion.chunk", "usage": None}
    for delta in deltas:
        yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if request.get("stream_options", {}).get("include_usage"):
        yield {**chunk, "choices": [], "usage": body["usage"]}
    yield "[DONE]"


def responses(say, number):
    items = []
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        items.append(
            {"type": "reasoning", "id": f"rs_{number}", "summary": summary, "encrypted_content": "sealed"}
        )
    if say.text:
        content = [{"type": "output_text", "text": say.text, "annotations": []}]
        items.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    for n, (name, given) in enumerate(say.calls):
        space, _, name = name.rpartition("::")
        call = {"type": "function_call", "id": f"fc_{number}_{n}", "call_id": f"call_{number}_{n}"}
        items.append(
            call | {"name": name, "arguments": _text(given)} | ({"namespace": space} if space else {})
        )
    why = say.finish and {"length": "max_output_tokens"}.get(say.finish[0], say.finish[0])
    return {
        "id": f"resp_{number}",
        "object": "response",
        "model": VERSION,
        "status": "incomplete" if why else "completed",
        "incomplete_details": why and {"reason": why},
        "error": None,
        "output": items,
        "usage": say.usage or {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    }


def responses_events(body, _):
    yield {
        "type": "response.created",
        "response": {**body, "status": "in_progress", "output": [], "usage": None},
    }
    for index, item in enumerate(body["output"]):
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{body['status']}", "response": body}


def messages(say, number):
    thinks = say.reasoning or say.hidden_thinking
    content = [{"type": "thinking", "thinking": say.reasoning, "signature": "signed"}] if thinks else []
    content += [{"type": "text", "text": say.text}] if say.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": given}
        for index, (name, given) in enumerate(say.calls)
    ]
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": VERSION,
        "content": content,
        "stop_reason": say.finish[1] if say.finish else "tool_use" if say.calls else "end_turn",
        "stop_details": say.details,
        "usage": say.usage or {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10},
    }


def messages_events(body, _):
    ending = {name: body[name] for name in ("stop_reason", "stop_details")}
    opening = {**body, **dict.fromkeys(ending), "content": [], "usage": {**body["usage"], "output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    yield {"type": "ping"}
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": h} for h in _halves(_text(block["input"]))]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in empty]
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": ending,
        "usage": {"output_tokens": body["usage"]["output_tokens"]},
    }
    yield {"type": "message_stop"}


def check_messages(request):
    """Every call has well-formed arguments and is answered next, and no message is empty."""
    waiting = []
    for message in request["messages"]:
        blocks = message["content"] if isinstance(message["content"], list) else []
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        answered += [message["tool_call_id"]] if message["role"] == "tool" else []
        assert answered == waiting[: len(answered)] and (answered or not waiting), "a call has no result"
        del waiting[: len(answered)]
        calls = [(block["id"], block["input"]) for block in blocks if block["type"] == "tool_use"]
        calls += [(c["id"], json.loads(c["function"]["arguments"])) for c in message.get("tool_calls", [])]
        assert all(isinstance(arguments, dict) for _, arguments in calls), "arguments are no object"
        assert message["content"] or calls, "a message is empty"
        waiting += [identifier for identifier, _ in calls]
    assert not waiting and request["messages"][-1]["role"] != "assistant", "it is not the model's turn"


def check_input(request):
    items = [] if isinstance(request["input"], str) else request["input"]
    calls = [item for item in items if item.get("type") == "function_call"]
    outputs = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    assert [call["call_id"] for call in calls] == outputs, "a call has no result"
    assert all(isinstance(json.loads(call["arguments"]), dict) for call in calls), "arguments are no object"
    for item, following in zip(items, [*items[1:], {}], strict=False):
        assert item.get("type") != "reasoning" or "id" in following, "a reasoning item leads to nothing"


FORMS = {
    "/v1/chat/completions": (check_messages, chat, chat_events),
    "/v1/responses": (check_input, responses, responses_events),
    "/v1/messages": (check_messages, messages, messages_events),
}
