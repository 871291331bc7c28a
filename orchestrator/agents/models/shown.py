"""What a model was sent, for the transcript: in the form of Chat Completions, and each message only once.

A program may send any JSON that its endpoint takes, so nothing here assumes a shape.
"""

import json
from dataclasses import dataclass
from typing import Any

from orchestrator.agents.models.reply import text_of
from orchestrator.ani.operations import Json

# A program that rewrites its history at each turn would have all of it stored at each turn.
MOST_CHARACTERS = 32_000_000

_CALLS = ("tool_use", "function_call", "custom_tool_call")
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")


@dataclass
class _Conversation:
    tools: list[Json]
    messages: list[Json]


class Shown:
    def __init__(self) -> None:
        self._conversations: list[_Conversation] = []
        self._characters = 0

    def add(self, request: Json) -> Json | None:
        """In the shape of `results.model.Request`. None once too much has been stored."""
        if self._characters > MOST_CHARACTERS:
            return None
        tools, messages = _tools(request.get("tools")), _messages(request)
        found: Json = {"conversation": len(self._conversations), "tools": tools, "messages": messages}
        for number, earlier in reversed(list(enumerate(self._conversations))):
            if earlier.tools == tools and earlier.messages == messages[: len(earlier.messages)]:
                found = {"conversation": number, "messages": messages[len(earlier.messages) :]}
                earlier.messages = messages
                break
        else:
            self._conversations.append(_Conversation(tools, messages))
        self._characters += len(json.dumps(found))
        return found


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _tools(given: Any) -> list[Json]:
    """Chat Completions has no namespaces, so their tools stand with the rest."""
    return [_tool(each) for tool in _objects(given) for each in _objects(tool.get("tools")) or [tool]]


def _tool(tool: Json) -> Json:
    schema = tool.get("parameters", tool.get("input_schema"))
    if schema is None:
        return tool
    function = {"name": tool.get("name"), "description": tool.get("description", ""), "parameters": schema}
    return {"type": "function", "function": function}


def _messages(request: Json) -> list[Json]:
    system = text_of(request.get("system") or request.get("instructions"))
    history = request.get("messages") or request.get("input")
    messages: list[Json] = [{"role": "system", "content": system}] if system else []
    for item in [{"role": "user", "content": history}] if isinstance(history, str) else _objects(history):
        for piece in _pieces(item):
            if piece["role"] == "assistant" and messages and messages[-1]["role"] == "assistant":
                for name in piece.keys() - {"role"}:
                    held = messages[-1].get(name)
                    messages[-1][name] = held + piece[name] if held else piece[name]
            else:
                messages.append(piece)
    return messages


def _pieces(item: Json) -> list[Json]:
    """The messages in one item of a history. An assistant's may come in several, to be joined."""
    kind, role, content = item.get("type"), text_of(item.get("role")) or "assistant", item.get("content")
    if kind in _CALLS:
        identifier = item.get("call_id") or item.get("id")
        return [_calling(identifier, item.get("name"), item.get("arguments", item.get("input")))]
    if kind in _RESULTS or role == "tool":
        identifier = item.get("tool_call_id") or item.get("tool_use_id") or item.get("call_id")
        result = text_of(content or item.get("output"))
        return [{"role": "tool", "tool_call_id": text_of(identifier), "content": result}]
    if kind == "reasoning":
        return _thinking(text_of(content or item.get("summary")))
    parts = _objects(content)
    pieces = [piece for part in parts if part.get("type") in _RESULTS for piece in _pieces(part)]
    if text_of(content) or not pieces:
        pieces.append({"role": role, "content": text_of(content)})
    if role != "assistant":
        return pieces
    thought = text_of(parts, "thinking") or text_of(item.get("reasoning_content") or item.get("reasoning"))
    pieces += _thinking(thought)
    pieces += [piece for part in parts if part.get("type") in _CALLS for piece in _pieces(part)]
    for call in _objects(item.get("tool_calls")):
        for function in _objects([call.get("function")]):
            pieces.append(_calling(call.get("id"), function.get("name"), function.get("arguments")))
    return pieces


def _thinking(text: str) -> list[Json]:
    return [{"role": "assistant", "content": "", "reasoning_content": text}] if text else []


def _calling(identifier: object, name: object, arguments: object) -> Json:
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    function = {"name": text_of(name), "arguments": written}
    call = {"id": text_of(identifier), "type": "function", "function": function}
    return {"role": "assistant", "content": "", "tool_calls": [call]}
