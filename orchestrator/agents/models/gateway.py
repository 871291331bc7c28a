"""The one way to a model's endpoint. It queues, retries, counts and records."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import tenacity

from orchestrator.agents.models import providers
from orchestrator.agents.models.apis import APIS
from orchestrator.agents.models.faults import Fault, ModelError
from orchestrator.agents.models.reply import Reply, Usage, text_of
from orchestrator.agents.models.shown import Shown
from orchestrator.agents.specs import ApiName, ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal
from orchestrator.ani.operations import Json
from orchestrator.ani.slots import slot

MAX_RETRY_AFTER = 600
_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_LOWEST_CAP = 1000
# We add these unasked, and a server that does not know one can do without it.
_EXTRAS = ("stream_options", "cache_control", "include")
# With these, a request would be answered by another model, or later and uncounted.
_EVASIVE = ("fallbacks", "models", "background")
_BRIEFLY = tenacity.wait_exponential(0.5, max=60) + tenacity.wait_random(0, 0.25)
_BY_THE_MINUTE = tenacity.wait_exponential(5, max=60) + tenacity.wait_random(0, 2)
# What a body that is no reply raises in the code that reads it.
_UNREADABLE = (ValueError, TypeError, AttributeError, LookupError, RecursionError)


class Overdue(Exception):
    """The reply was dropped, since nobody waits for it any longer."""


@dataclass
class Exchange:
    api: ApiName
    request: Json
    headers: Mapping[str, str] = field(default_factory=dict)
    # A program's request has this. It gets each event as it arrives, which no retry can take back.
    on_event: Callable[[Json], None] | None = None
    begun: bool = False
    silences: int = 0


class Gateway:
    def __init__(
        self,
        spec: ModelSpec,
        clock: AgentClock,
        journal: Journal,
        role: str = "assistant",
        overdue: Callable[[], bool] = lambda: False,
    ) -> None:
        self.spec = spec
        self.rounds = 0
        self.usage = Usage()
        self.version: str | None = None
        # Whether some reply came with no count of its tokens.
        self.uncounted = False
        self._clock = clock
        self._journal = journal
        self._role = role
        self._overdue = overdue
        self._client = providers.Client(spec)
        self._shown = Shown()
        self._longest: int | None = None
        self._unknown: set[str] = set()
        self._closed = threading.Event()
        self._lock = threading.Lock()

    def close(self) -> None:
        """A request that is still out is dropped, and leaves no trace."""
        self._closed.set()
        self._client.close()

    def send(self, exchange: Exchange) -> tuple[Json, Reply]:
        """The body and what it says. Raises the last Fault, once no retry can help."""
        request = self._completed(exchange)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: _may_pass(error, exchange)),
            stop=tenacity.stop_after_attempt(self.spec.retries + 1),
            wait=_delay,
            before_sleep=self._note_retry,
            sleep=self._sleep,
            reraise=True,
        )
        while True:
            try:
                return retrying(self._attempt, exchange, request)
            except Fault as fault:
                mends = (self._lower_cap, self._drop_extra)
                if exchange.begun or not any(mend(exchange, request, fault) for mend in mends):
                    fault.attempts = retrying.statistics["attempt_number"]
                    raise

    def count_tokens(self, path: str, request: Json, headers: Mapping[str, str]) -> Json:
        """The provider's count of a prompt, which is free."""
        try:
            answers = list(self._client.post(path, {**request, "model": self.spec.name}, headers))
        except Fault as fault:
            raise Fault(fault.status, self._client.without_key(fault.body)) from None
        return answers[-1][1] if answers else {}

    def error(self, fault: Fault) -> ModelError:
        how = "refused the request" if fault.kind in ("rejected", "context_limit") else "failed"
        return ModelError(
            f"model {self.spec.name!r} at {providers.base_of(self.spec)} {how}"
            + (f" {fault.attempts} times" if fault.attempts > 1 else "")
            + f": {fault}",
            fault.cure(self.spec, providers.key_variable(self.spec)),
        )

    def _completed(self, exchange: Exchange) -> Json:
        """The pipeline's model and params win, so that what the manifest records is what was asked."""
        settings = APIS[exchange.api].settings(self.spec, exchange.request)
        replaced = (*_EVASIVE, *(_CAPS if settings.keys() & _CAPS else ()))
        request = {name: value for name, value in exchange.request.items() if name not in replaced}
        request |= {**settings, "model": self.spec.name}
        for name in request.keys() & _CAPS:
            if self._longest and isinstance(request[name], int):
                request[name] = min(request[name], self._longest)
        # A null in params takes one of our own fields out.
        dropped = self._unknown | {name for name, value in settings.items() if value is None}
        return {name: value for name, value in request.items() if name not in dropped}

    def _drop_extra(self, exchange: Exchange, request: Json, fault: Fault) -> bool:
        asked = {*self.spec.params, *(exchange.request if exchange.on_event else ())}
        name = next((n for n in _EXTRAS if n in request and n not in asked and fault.rejects(n)), None)
        if name is None:
            return False
        del request[name]
        self._unknown.add(name)
        self._journal.write("note", text=f"leaving out {name} after {fault}")
        return True

    def _lower_cap(self, exchange: Exchange, request: Json, fault: Fault) -> bool:
        """A cap above what the model or its window allows caps nothing, so it is no reason to fail."""
        name = next((name for name in _CAPS if isinstance(request.get(name), int)), None)
        is_the_programs = exchange.on_event and not self.spec.params.keys() & _CAPS
        if name is None or is_the_programs or not fault.cap_too_high:
            return False
        if request[name] < 2 * _LOWEST_CAP:
            # No conversation has outgrown a window that never held it.
            fault.kind = fault.kind if self.rounds else "rejected"
            return False
        request[name] //= 2
        if fault.kind == "rejected":
            self._longest = request[name]
        self._journal.write("note", text=f"lowering {name} to {request[name]} after {fault}")
        return True

    def _attempt(self, exchange: Exchange, request: Json) -> tuple[Json, Reply]:
        with self._slot():
            started = self._clock.seconds
            try:
                return self._receive(exchange, request)
            except Fault as fault:
                if self._closed.is_set():
                    raise Overdue from None
                exchange.silences += fault.kind == "silence"
                fault.body = self._client.without_key(fault.body)
                if fault.kind == "garbled":
                    self._record(exchange, {}, Reply(str(fault)), Usage())
                else:
                    self._clock.refund(max(0, self._clock.seconds - started))
                raise

    def _receive(self, exchange: Exchange, request: Json) -> tuple[Json, Reply]:
        api = APIS[exchange.api]
        events: list[Json] = []
        body: Json = {}
        used = Usage()
        try:
            try:
                body = self._collect(exchange, request, events)
            finally:
                # What a broken stream has used is paid for too.
                body = self._client.scrubbed(api.fold(events) if events else body)
                used = api.usage(body)
                with self._lock:
                    self.usage += used
            reply = api.read(body, request)
        except _UNREADABLE:
            raise Fault(200, f"no reply of the {exchange.api} API: {json.dumps(body)}") from None
        self.uncounted |= used.prompt_tokens is None or used.completion_tokens is None
        self._record(exchange, body, reply, used)
        return body, reply

    def _collect(self, exchange: Exchange, request: Json, events: list[Json]) -> Json:
        """The body if it comes whole. A stream goes into `events`."""
        for is_event, part in self._client.post(APIS[exchange.api].PATH, request, exchange.headers):
            if not is_event:
                return part
            events.append(part)
            if self._closed.is_set() or self._overdue():
                raise Overdue
            if exchange.on_event:
                exchange.begun = True
                exchange.on_event(self._client.scrubbed(part))
        return {}

    @contextmanager
    def _slot(self) -> Iterator[None]:
        with ExitStack() as held:
            if self.spec.max_concurrent:
                with self._clock.paused():
                    held.enter_context(slot(providers.base_of(self.spec), self.spec.max_concurrent))
            yield

    def _record(self, exchange: Exchange, body: Json, reply: Reply, used: Usage) -> None:
        if self._closed.is_set():
            raise Overdue
        with self._lock:
            self.rounds += 1
            self.version = text_of(body.get("model")) or self.version
            request = self._shown.add(exchange.request) if body else None
        counts = dict(vars(used))
        more = {"calls": [vars(call) for call in reply.calls], "end": reply.end != "whole" and reply.end}
        self._journal.write(
            "model",
            role=self._role,
            text=reply.text,
            reasoning=reply.reasoning or None,
            prompt_tokens=counts.pop("prompt_tokens"),
            completion_tokens=counts.pop("completion_tokens"),
            request=request,
            data={name: value for name, value in (counts | more | {"detail": reply.detail}).items() if value},
        )

    def _note_retry(self, state: tenacity.RetryCallState) -> None:
        self._journal.write("note", text=f"retrying in {state.upcoming_sleep:.1f} s after {_fault(state)}")

    def _sleep(self, seconds: float) -> None:
        with self._clock.paused():
            if self._closed.wait(seconds):
                raise Overdue


def _may_pass(error: BaseException, exchange: Exchange) -> bool:
    if not isinstance(error, Fault) or exchange.begun or (error.retry_after or 0) > MAX_RETRY_AFTER:
        return False
    # A silent model may be at work, and paid for it. So it is asked once more, and no more.
    return error.kind in ("passing", "quota") or (error.kind == "silence" and exchange.silences < 2)


def _fault(state: tenacity.RetryCallState) -> Fault:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, Fault)
    return error


def _delay(state: tenacity.RetryCallState) -> float:
    fault = _fault(state)
    if fault.retry_after is not None:
        return fault.retry_after
    return (_BY_THE_MINUTE if fault.kind == "quota" else _BRIEFLY)(state)
