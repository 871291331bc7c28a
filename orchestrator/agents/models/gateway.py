"""The one way to a model's endpoint. It holds the key, queues, retries, counts and records.

The SDK clients of the built-in agents and the socket of an outside agent both end here.
"""

import json
import random
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

import httpx2

from orchestrator.agents.models import meter, providers
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal
from orchestrator.ani.operations import Json
from orchestrator.ani.slots import slot
from orchestrator.errors import EndpointError

MAX_REPLY_BYTES = 32 << 20
MAX_RETRY_AFTER = 600
_PASSED_HEADERS = ("anthropic-version", "anthropic-beta", "user-agent")
_RETRIED = (408, 409, 425, 429)
# The request itself is at fault, which is for its author to hear.
_BAD_REQUEST = (400, 413, 422)
_OVERFLOW = re.compile(
    r"context[ _](length|window|size|limit)|maximum model length|(prompt|input) is too long"
    r"|request_too_large|exceeds the maximum number of tokens|max_model_len",
    re.IGNORECASE,
)
# Some servers answer with an error when the model's own tool call makes no sense.
_GARBLED = re.compile(r"Failed to parse input at pos|error parsing tool call|tool_use_failed")


@dataclass(frozen=True)
class Answer:
    # 0 when nothing came back.
    status: int
    body: str
    content_type: str = "application/json"
    retry_after: float | None = None

    @property
    def summary(self) -> str:
        text = " ".join(self.body[:2000].split())[:400]
        return f"HTTP {self.status}: {text}" if self.status else text

    @property
    def garbled(self) -> bool:
        """Whether the model did reply, with something that the server could not parse."""
        return self.status in (400, 500) and bool(_GARBLED.search(self.body))

    @property
    def overflow(self) -> bool:
        """Whether the conversation has outgrown the model's context window."""
        return self.status == 413 or (
            self.status in (*_BAD_REQUEST, 500) and bool(_OVERFLOW.search(self.body))
        )


class Gateway:
    def __init__(self, spec: ModelSpec, clock: AgentClock, journal: Journal, role: str = "assistant") -> None:
        self.spec = spec
        self.meter = meter.Meter()
        self._clock = clock
        self._journal = journal
        self._role = role
        self._closed = threading.Event()
        self._url = providers.url_of(spec)
        self._key = providers.key_of(spec)
        self._client = httpx2.Client(timeout=spec.timeout)
        self._lock = threading.Lock()

    def close(self) -> None:
        """A request that is still out is dropped, and leaves no trace."""
        self._closed.set()
        self._client.close()

    def post(self, request: Json, headers: Mapping[str, str]) -> Answer:
        """A model's reply, or the refusal of a bad request. Any other end raises EndpointError."""
        content = json.dumps(self._completed(request)).encode()
        for attempt in range(self.spec.retries + 1):
            with self._slot():
                started = self._clock.seconds
                answer = self._exchange(content, headers)
            if self._closed.is_set():
                break
            if answer.status == 200 and (reading := meter.read(answer.body)):
                self._count(reading)
                return answer
            if answer.garbled:
                self._count(meter.Reading(answer.summary, "", None, None, None))
                return answer
            if answer.status in _BAD_REQUEST or answer.overflow:
                self._journal.write("note", text=f"the endpoint refused the request: {answer.summary}")
                return answer
            self._clock.refund(max(0, self._clock.seconds - started))
            passing = answer.status in (0, 200, *_RETRIED) or answer.status >= 500
            if not passing or attempt == self.spec.retries or (answer.retry_after or 0) > MAX_RETRY_AFTER:
                break
            self._back_off(answer, attempt)
        raise self._error(answer, attempt + 1)

    def _error(self, answer: Answer, attempts: int) -> EndpointError:
        variable = providers.key_variable(self.spec)
        key_cure = f"check the key in {variable}" if variable else "name the key's variable in api_key_env"
        cures = {
            0: "check base_url, or raise the model's timeout",
            401: key_cure,
            403: key_cure,
            404: "check the model's name, and base_url, which usually ends in /v1",
            429: "lower the model's max_concurrent, or resume the run later",
        }
        return EndpointError(
            f"model {self.spec.name!r} at {self._url} failed"
            + (f" {attempts} times" if attempts > 1 else "")
            + f": {answer.summary}"
            + (f" ({cures[answer.status]})" if answer.status in cures else "")
        )

    def _completed(self, request: Json) -> Json:
        """The pipeline's model and params win, so that what the manifest records is what was asked."""
        request = {**request, **self.spec.params, "model": self.spec.name}
        if request.get("stream") and self.spec.provider == "openai":
            request["stream_options"] = {"include_usage": True}
        return request

    @contextmanager
    def _slot(self) -> Iterator[None]:
        with ExitStack() as held:
            if self.spec.max_concurrent:
                with self._clock.paused():
                    held.enter_context(slot(self._url, self.spec.max_concurrent))
            yield

    def _exchange(self, content: bytes, given: Mapping[str, str]) -> Answer:
        provider = providers.PROVIDERS[self.spec.provider]
        headers = {"content-type": "application/json"}
        if self.spec.provider == "anthropic":
            headers["anthropic-version"] = "2023-06-01"
        headers |= {name: given[name] for name in _PASSED_HEADERS if name in given and given[name].isascii()}
        if self._key:
            headers[provider.key_header] = provider.key_prefix + self._key
        deadline = time.monotonic() + self.spec.timeout
        body = bytearray()
        try:
            with self._client.stream("POST", self._url, content=content, headers=headers) as response:
                for part in response.iter_bytes():
                    body += part
                    if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                        return Answer(0, "the reply did not end")
        # RuntimeError: the client has been closed.
        except (httpx2.HTTPError, RuntimeError) as error:
            return Answer(0, self._without_key(f"{type(error).__name__}: {error}"))
        text = body.decode(errors="replace")
        # A placeholder such as `none` is no secret, and is a word that a model may well use.
        if response.status_code != 200 or len(self._key) >= 12:
            text = self._without_key(text)
        content_type = "application/json" if text.lstrip().startswith("{") else "text/event-stream"
        return Answer(response.status_code, text, content_type, _retry_after(response.headers))

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= 6 else text

    def _count(self, reading: meter.Reading) -> None:
        with self._lock:
            self.meter.add(reading)
        self._journal.write(
            "model",
            role=self._role,
            text=reading.text,
            reasoning=reading.reasoning or None,
            prompt_tokens=reading.prompt_tokens,
            completion_tokens=reading.completion_tokens,
        )

    def _back_off(self, answer: Answer, attempt: int) -> None:
        delay = answer.retry_after
        if delay is None:
            delay = min(0.5 * 2**attempt, 60) * random.uniform(1, 1.25)
        self._journal.write("note", text=f"retrying in {delay:.1f} s after {answer.summary}")
        with self._clock.paused():
            self._closed.wait(delay)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date and 1970 < date[0] < 9999 else None
