"""What a built-in agent's loop is given and gives back. Both are JSON, so the loop can run in a container."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import httpx2
from pydantic import BaseModel

from orchestrator.agents.builtin import prompts
from orchestrator.agents.models.chat import Chat, ModelReply, Tool, open_chat
from orchestrator.ani.operations import Json

# How often in a row a model that does nothing is asked to act.
NUDGES = 2

Ending = Literal["submitted", "step_limit", "context_limit", "no_action", "refusal", "interrupted"]


class Job(BaseModel):
    kind: Literal["react", "single-turn"]
    provider: str
    text_protocol: bool
    templates: dict[str, str]
    passages: list[str]
    # As `get-task` gives it.
    task: Json
    # Only single-turn, which cannot ask, is given these.
    topology: Json | None = None
    configs: dict[str, str] = {}

    def prompt(self, name: str, **values: Any) -> str:
        common = {"kind": self.kind, "knowledge": bool(self.passages), "text_protocol": self.text_protocol}
        return prompts.render(self.templates, name, {**self.task, **common, **values})


class Event(BaseModel):
    """What the loop tells the harness as it goes, so that nothing is lost if it is cut short."""

    kind: Literal["prompt", "thought", "action", "lookup", "end", "refused", "bad_input"]
    text: str
    role: str | None = None


class Stop(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@dataclass(frozen=True)
class Ports:
    """All that a loop can reach."""

    call: Callable[[str, Json], Json]
    transport: httpx2.BaseTransport
    emit: Callable[[Event], None]


class Dialogue:
    """A chat whose prompts are reported, and whose dead ends raise Stop."""

    def __init__(self, job: Job, ports: Ports, system: str, tools: list[Tool]) -> None:
        self.chat: Chat = open_chat(job.provider, ports.transport, system, tools)
        self._job = job
        self._emit = ports.emit
        self._idle = 0
        self._emit(Event(kind="prompt", role="system", text=system))

    def say(self, text: str) -> None:
        self._emit(Event(kind="prompt", role="user", text=text))
        self.chat.say(text)

    def reply(self) -> ModelReply:
        reply = self.chat.reply()
        if reply.context_full:
            raise Stop("context_limit")
        if reply.refused:
            raise Stop("refusal")
        return reply

    def think(self, *texts: str) -> None:
        for text in filter(None, map(str.strip, texts)):
            self._emit(Event(kind="thought", text=text))

    def acted(self) -> None:
        self._idle = 0

    def nudge(self, reply: ModelReply) -> None:
        self._idle += 1
        if self._idle > NUDGES:
            raise Stop("no_action")
        self.say(self._job.prompt("nudge", cut_off=reply.cut_off))


def as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
