"""A transcript as conversations, in the message form of Chat Completions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from orchestrator.results.model import Artefacts, Entry

Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    body: Json
    entry: Entry | None = None
    """Where an assistant's message came from, with its time and token counts."""


@dataclass
class Conversation:
    verbatim: bool
    """Whether this is what a model was sent. If not, it is rebuilt from the calls that the network got."""
    tools: list[Json]
    messages: list[Message] = field(default_factory=list)


def conversations(artefacts: Artefacts, tools: Mapping[str, Json]) -> list[Conversation]:
    """The longest first. `tools` has the function for each method of the ANI, for rebuilding."""
    # A summariser's replies are not the agent's.
    entries = [e for e in artefacts.transcript if e.kind != "model" or e.role in (None, "assistant")]
    found = _recorded(entries) or [_rebuilt(entries, artefacts.task, tools)]
    acted = [each for each in found if any(m.body["role"] == "assistant" for m in each.messages)]
    return sorted(acted, key=lambda each: -len(each.messages))


def _recorded(entries: Sequence[Entry]) -> list[Conversation]:
    found: dict[int, Conversation] = {}
    for entry in entries:
        if not (request := entry.request):
            continue
        messages = found.setdefault(request.conversation, Conversation(True, list(request.tools))).messages
        new = [Message(body) for body in request.messages]
        # The last reply stands only as the model was shown it again, if it was.
        if messages and (reply := messages.pop()) and new and new[0].body["role"] == "assistant":
            new[0] = Message(new[0].body, reply.entry)
        messages += [*new, _reply(entry)]
    return list(found.values())


def _reply(entry: Entry) -> Message:
    body: Json = {"role": "assistant", "content": entry.text or ""}
    if entry.reasoning:
        body["reasoning_content"] = entry.reasoning
    calls: Any = entry.data.get("calls")
    if entry.request and calls:
        body["tool_calls"] = [_call(call["id"], call["name"], call["arguments"]) for call in calls]
    return Message(body, entry)


def _call(identifier: str, name: str, arguments: object) -> Json:
    text = arguments if isinstance(arguments, str) else _text(arguments)
    return {"id": identifier, "type": "function", "function": {"name": name, "arguments": text}}


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rebuilt(entries: Sequence[Entry], task: Json, tools: Mapping[str, Json]) -> Conversation:
    messages = []
    if not any(entry.kind == "prompt" for entry in entries):
        messages.append(Message({"role": "user", "content": "\n".join(map(str, task.get("intents", [])))}))
    offered = dict(tools)
    for number, entry in enumerate(entries):
        if entry.kind == "prompt":
            messages.append(Message({"role": entry.role or "user", "content": entry.text or ""}, entry))
        elif entry.kind == "model":
            messages.append(_reply(entry))
        elif entry.kind == "call":
            # SSH has no definition of its own, nor has a method that the agent made up.
            method, identifier = entry.method or "", f"call{number:05}"
            unknown = {"type": "function", "function": {"name": method, "parameters": {"type": "object"}}}
            if entry.via == "ssh":
                offered.setdefault(method, unknown)
            name = offered.get(method, unknown)["function"]["name"]
            if not messages or messages[-1].body["role"] != "assistant":
                messages.append(Message({"role": "assistant", "content": ""}, entry))
            messages[-1].body["tool_calls"] = [_call(identifier, name, entry.params or {})]
            result = _text(entry.result if entry.error is None else {"error": entry.error})
            messages.append(Message({"role": "tool", "tool_call_id": identifier, "content": result}))
    return Conversation(False, list(offered.values()), messages)
