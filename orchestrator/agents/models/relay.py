"""An agent's way to its model within a trial: it holds the budget, and knows whose fault a failure is."""

import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from orchestrator.agents.models.apis import APIS
from orchestrator.agents.models.conversation import Conversation
from orchestrator.agents.models.faults import Fault
from orchestrator.agents.models.gateway import Exchange, Gateway, Overdue
from orchestrator.agents.models.probe import probe, require_window
from orchestrator.agents.models.providers import key_of
from orchestrator.agents.models.reply import Reply, Turn
from orchestrator.agents.models.window import Window
from orchestrator.agents.pricing import cost
from orchestrator.agents.protocol import Outcome
from orchestrator.agents.specs import APIS_OF, ApiName, ModelSpec
from orchestrator.ani.operations import Json
from orchestrator.ani.session import Ani, StopReason
from orchestrator.errors import EndpointError

MAX_REQUESTS = 2000
_LAST_COUNT_SECONDS = 2
_CHARACTERS_IN_A_TOKEN = 4


class Relay:
    def __init__(self, spec: ModelSpec, ani: Ani) -> None:
        self.gateway = Gateway(spec, ani.clock, ani.journal, overdue=ani.out_of_time)
        self._ani = ani
        self._conversation = Conversation(self.gateway)
        self._requests = 0
        self._lock = threading.Lock()
        # Of a program: its last request with what became of it, and the last that the model answered.
        self._last: tuple[Exchange, Reply | Fault] | None = None
        self._answered: Exchange | None = None
        self._window = Window()
        # The size of its longest request that seems to have been cut.
        self._doubted = 0

    def close(self) -> None:
        self.gateway.close()

    def ask(self, turn: Turn) -> Reply:
        """For a built-in agent."""
        try:
            with self._admitted():
                return self._conversation.ask(turn)
        except Overdue:
            return Reply(end="interrupted")

    def forward(self, exchange: Exchange) -> Json:
        """For a program. Raises Fault for it to hear, or Overdue once its turn has ended."""
        with self._admitted():
            try:
                if exchange.api not in APIS_OF[self.gateway.spec.provider]:
                    raise Fault(404, self._lacks(exchange.api))
                body, reply = self._send(exchange)
            except Fault as fault:
                if self._ani.finished.is_set():
                    raise
                self._last = exchange, fault
                # A stream that broke is the program's to ask for again.
                if _is_the_endpoints(fault) and not exchange.begun:
                    raise self.gateway.error(fault) from None
                self.note(f"the program's request failed: {fault}")
                raise
            self._last, self._answered = (exchange, reply), exchange
            size = len(json.dumps(exchange.request))
            if self._window.evidence(APIS[exchange.api].usage(body).prompt_tokens, size):
                self._doubted = max(self._doubted, size)
            return body

    def note(self, text: str) -> None:
        self._ani.journal.write("note", text=text)

    def count_tokens(self, path: str, request: Json, headers: Mapping[str, str]) -> Json:
        with self._admitted():
            return self.gateway.count_tokens(path, request, headers)

    def explain(self) -> tuple[StopReason, str] | None:
        """What a program's last request says of why it ended. Raises EndpointError if that is not its fault.

        A request of our own tells which it is, so that no agent gets out of a score by asking badly.
        """
        # A program may act on a reply, and exit, just before the count comes.
        deadline = time.monotonic() + _LAST_COUNT_SECONDS
        while self._ani.awaited and time.monotonic() < deadline:
            time.sleep(0.01)
        # Its counts prove nothing, since it writes its own prompts. Only a keyless server is free to try.
        if self._doubted and self._answered and not key_of(self.gateway.spec):
            require_window(self.gateway.spec, self._answered.api, self._doubted // _CHARACTERS_IN_A_TOKEN)
        if self._last is None:
            return None
        exchange, ending = self._last
        if isinstance(ending, Reply):
            return None if ending.end == "whole" else (ending.end, ending.detail)
        if _is_the_endpoints(ending):
            raise self.gateway.error(ending)
        if ending.kind == "context_limit" or ending.kind == "refusal":
            return ending.kind, str(ending)
        if ending.kind == "rejected":
            self._check_endpoint(self._answered or exchange)
        return "crashed", f"its own request to the model was bad: {ending}"

    def metered(self, outcome: Outcome) -> Outcome:
        """Our counts replace the agent's own, if it came this way at all."""
        gateway = self.gateway
        if not gateway.rounds and not gateway.usage.tokens:
            return outcome
        return replace(
            outcome,
            **vars(gateway.usage),
            rounds=gateway.rounds,
            cost=cost(gateway.usage, gateway.spec),
            model_version=gateway.version,
        )

    def _send(self, exchange: Exchange) -> tuple[Json, Reply]:
        """Some servers answer a bad request with 500. It is one if it fails before and after ours works."""
        try:
            return self.gateway.send(exchange)
        except Fault as fault:
            if fault.kind != "passing" or exchange.begun or not self._answers_us(exchange):
                raise
        try:
            return self.gateway.send(exchange)
        except Fault as fault:
            if fault.kind == "passing" and not exchange.begun:
                fault.kind = "rejected"
            raise

    def _answers_us(self, like: Exchange) -> bool:
        spec = self.gateway.spec.model_copy(update={"retries": 0, "stream": bool(like.request.get("stream"))})
        try:
            with self._ani.clock.paused():
                probe(spec, tools=bool(like.request.get("tools")), api=like.api)
        except EndpointError:
            return False
        return True

    def _check_endpoint(self, like: Exchange) -> None:
        spec, api = self.gateway.spec, like.api
        if like is not self._answered and self._ani.journal.applied and api != spec.api:
            # It has done its work without that API, so the lack of it is no excuse.
            api = spec.api
        if api not in APIS_OF[spec.provider]:
            raise EndpointError(self._lacks(api))
        streams = bool(like.request.get("stream"))
        probe(spec.model_copy(update={"stream": streams}), tools=bool(like.request.get("tools")), api=api)

    def _lacks(self, api: ApiName) -> str:
        provider = self.gateway.spec.provider
        return (
            f"the agent asked for the {api} API, which the provider {provider} does not have "
            f"(set the agent to {' or '.join(APIS_OF[provider])}, or name a server that translates)"
        )

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        """A request within the budget. A fault of the endpoint, or of ours, ends the trial."""
        try:
            with self._lock:
                self._requests += 1
                if reason := self._spent():
                    self._ani.stop(reason)
            if self._ani.is_over():
                raise Overdue
            with self._ani.awaiting_model():
                yield
        except Fault:
            raise
        except Exception as error:
            if not isinstance(error, Overdue):
                self._ani.fail(error)
            # It may be the time that ran out, while the reply came in.
            self._ani.is_over()
            raise Overdue(self._ani.refusal().message) from error

    def _spent(self) -> StopReason | None:
        limits, gateway = self._ani.limits, self.gateway
        if limits.cost is not None and gateway.uncounted:
            raise EndpointError(f"model {gateway.spec.name!r} reports no tokens, so limits.cost cannot hold")
        if limits.cost is not None and (cost(gateway.usage, gateway.spec) or 0) >= limits.cost:
            return "cost_limit"
        if limits.tokens is not None and gateway.usage.tokens >= limits.tokens:
            return "token_limit"
        return "step_limit" if self._requests > max(MAX_REQUESTS, 4 * limits.steps) else None


def _is_the_endpoints(fault: Fault) -> bool:
    return fault.kind in ("passing", "quota", "silence", "lasting")
