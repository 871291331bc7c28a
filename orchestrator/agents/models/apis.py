"""The three APIs that models are reached by. Each is a module of functions on plain JSON."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from orchestrator.agents.models import chat, messages, responses
from orchestrator.agents.models.reply import Reply, ToolResult, Turn, Usage
from orchestrator.agents.specs import ApiName, ModelSpec
from orchestrator.ani.operations import Json


class Api(Protocol):
    # Below the version.
    PATH: str

    def request(self, turn: Turn, history: list[Json]) -> Json:
        """The history ends with what the turn says."""

    def results(self, given: Sequence[ToolResult]) -> list[Json]: ...

    def settings(self, model: ModelSpec, request: Json) -> Json:
        """What the pipeline and our defaults add to any agent's request."""

    def fold(self, events: Iterable[Json]) -> Json:
        """A stream as the body that would have come in its place, even if it broke off."""

    def usage(self, body: Json) -> Usage: ...

    def read(self, body: Json, request: Json) -> Reply:
        """Raises Fault if the server did not finish the reply."""


APIS: dict[ApiName, Api] = {"chat": chat, "responses": responses, "messages": messages}
