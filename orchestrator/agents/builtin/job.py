"""What a built-in agent's loop is given and gives back. Both are JSON, so the loop can run in a container."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from orchestrator.agents.builtin import prompts
from orchestrator.agents.models.reply import Reply, Tool, ToolResult, Turn
from orchestrator.ani.operations import Json

# How often in a row a model that does nothing is asked to act.
NUDGES = 2

Reason = Literal[
    "submitted", "step_limit", "output_limit", "context_limit", "no_action", "refusal", "interrupted"
]


class Job(BaseModel):
    kind: Literal["react", "single-turn"]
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


@dataclass(frozen=True)
class Ending:
    reason: Reason
    detail: str = ""
    # From a closing answer in plain text. Those of a `submit` are with the ANI.
    rationale: str = ""
    success: bool | None = None


class Event(BaseModel):
    """What the loop tells the harness as it goes, so that nothing is lost if it is cut short."""

    kind: Literal["prompt", "thought", "action", "lookup", "end", "bad_input"]
    text: str = ""
    role: str | None = None
    ending: Ending | None = None


class Stop(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@dataclass(frozen=True)
class Ports:
    """All that a loop can reach."""

    call: Callable[[str, Json], Json]
    ask: Callable[[Turn], Reply]
    emit: Callable[[Event], None]


class Dialogue:
    """A conversation whose prompts are reported, and whose dead ends raise Stop."""

    def __init__(self, job: Job, ports: Ports, system: str, tools: Sequence[Tool]) -> None:
        self._job = job
        self._ports = ports
        self._system = system
        self._tools = tools
        self._idle = 0
        ports.emit(Event(kind="prompt", role="system", text=system))

    def say(self, text: str) -> Reply:
        self._ports.emit(Event(kind="prompt", role="user", text=text))
        return self._ask(Turn(self._system, self._tools, text))

    def give(self, results: Sequence[ToolResult]) -> Reply:
        self._idle = 0
        if self._job.text_protocol:
            return self._ask(Turn(self._system, text=f"Result: {results[0].text}"))
        return self._ask(Turn(self._system, self._tools, results=results))

    def nudge(self, reply: Reply) -> Reply:
        self._idle += 1
        cut_off = reply.end == "output_limit"
        if self._idle > NUDGES:
            raise Stop(Ending("output_limit" if cut_off else "no_action"))
        return self.say(self._job.prompt("nudge", cut_off=cut_off))

    def think(self, *texts: str) -> None:
        for text in filter(None, map(str.strip, texts)):
            self._ports.emit(Event(kind="thought", text=text))

    def _ask(self, turn: Turn) -> Reply:
        reply = self._ports.ask(turn)
        if reply.end == "whole" or reply.end == "output_limit":
            return reply
        raise Stop(Ending(reply.end, reply.detail))


def as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
