"""A provider's endpoint, reached through its official SDK."""

import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module

import httpx2

from orchestrator.agents.models.faults import Fault, reported
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.operations import Json
from orchestrator.errors import InputError

# Of one reply. The longest that any model allows takes under half of either.
MAX_REPLY_BYTES = 128 << 20
MAX_REPLY_SECONDS = 4 * 3600
_CONNECT_SECONDS = 30
# Of a program's headers, these go on. They say which form of the API it speaks.
_PASSED = re.compile(r"anthropic-(version|beta)|openai-beta|user-agent|x-(openai|codex)-[\w-]+")
# An SDK adds others from the environment, such as an organisation's id, which are not for any endpoint.
_PLAIN = ("host", "accept", "accept-encoding", "content-type", "content-length")
_SHORTEST_REAL_KEY = 16


@dataclass(frozen=True)
class Provider:
    url: str
    # The variables that its own clients read, and what they add to that URL before an API's path.
    key_variable: str
    url_variable: str
    version: str
    client: str


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL", "", "OpenAI"),
    "anthropic": Provider(
        "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "/v1", "Anthropic"
    ),
}


def base_of(spec: ModelSpec, url: str = "") -> str:
    """The model's base URL, or another, in the form that the provider's clients take."""
    provider = PROVIDERS[spec.provider]
    return (url or spec.base_url or provider.url).rstrip("/").removesuffix(provider.version)


def key_variable(spec: ModelSpec) -> str | None:
    """A provider's own variable is never sent to another endpoint, unless the pipeline names it."""
    return spec.api_key_env or (None if spec.base_url else PROVIDERS[spec.provider].key_variable)


def key_of(spec: ModelSpec) -> str:
    """Empty for a server of the user's that needs none."""
    variable = key_variable(spec)
    key = os.environ.get(variable, "").strip() if variable else ""
    if not key and not spec.base_url:
        raise InputError(f"model {spec.name!r} has no key: set {variable}, or give your server's base_url")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has")
    return key


class _Bounded(httpx2.SyncByteStream):
    """A server that only keeps the connection alive is never silent, and an SDK shows no sign of it."""

    def __init__(self, stream: httpx2.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size, deadline = 0, time.monotonic() + MAX_REPLY_SECONDS
        for part in self._stream:
            size += len(part)
            if size > MAX_REPLY_BYTES or time.monotonic() > deadline:
                raise Fault(0, "the reply did not end", kind="lasting")
            yield part

    def close(self) -> None:
        self._stream.close()


class Client:
    """Takes seconds to make, since that loads the SDK."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._provider = PROVIDERS[spec.provider]
        self._key = key_of(spec)
        self._sdk = import_module(spec.provider)
        self._client = getattr(self._sdk, self._provider.client)(
            api_key=self._key or "none",
            base_url=base_of(spec),
            # The SDKs' retries end within seconds, and repeat a reply that was only slow.
            max_retries=0,
            timeout=httpx2.Timeout(spec.timeout, connect=min(spec.timeout, _CONNECT_SECONDS)),
            http_client=httpx2.Client(event_hooks={"request": [self._restrict]}),
        )

    def close(self) -> None:
        self._client.close()

    def post(self, path: str, body: Json, headers: Mapping[str, str]) -> Iterator[tuple[bool, Json]]:
        """Each event of a stream after True, or else the one whole body after False. Raises Fault."""
        passed = {
            name: value for name, value in headers.items() if _PASSED.fullmatch(name) and value.isascii()
        }
        try:
            response = self._client.post(
                self._provider.version + path,
                cast_to=httpx2.Response,
                content=json.dumps(body).encode(),
                options={"headers": {**passed, "content-type": "application/json"}},
                stream=True,
            )
            response.stream = _Bounded(response.stream)
            with closing(response):
                # Not every server streams when it is asked to.
                if "event-stream" in response.headers.get("content-type", ""):
                    events = self._sdk.Stream(cast_to=object, response=response, client=self._client)
                    yield from ((True, event) for event in events)
                else:
                    yield False, self._whole(response)
        # RuntimeError: the client has been closed.
        except (self._sdk.APIError, httpx2.HTTPError, RuntimeError, ValueError) as error:
            raise self._fault(error) from None

    def without_key(self, text: str) -> str:
        # A placeholder such as `none` is no secret.
        return text.replace(self._key, "[key]") if len(self._key) >= 6 else text

    def scrubbed(self, body: Json) -> Json:
        """Of a reply. A short key, such as `secret`, may be a word that the model's config needs."""
        if len(self._key) < _SHORTEST_REAL_KEY or self._key not in (text := json.dumps(body)):
            return body
        return dict(json.loads(self.without_key(text)))

    def _restrict(self, request: httpx2.Request) -> None:
        for name in [name for name in request.headers if name not in _PLAIN and not _PASSED.fullmatch(name)]:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"
        # Servers that copy Anthropic's API read one header or the other.
        if self._key and self._spec.provider == "anthropic" and self._spec.base_url:
            request.headers["x-api-key"] = self._key

    def _whole(self, response: httpx2.Response) -> Json:
        response.read()
        try:
            body = dict(response.json())
        except (ValueError, TypeError):
            raise Fault(response.status_code, response.text, response.headers) from None
        if body.get("error"):
            raise reported(body["error"], response.headers)
        return body

    def _fault(self, error: Exception) -> Fault:
        if isinstance(error, self._sdk.APIStatusError) and error.status_code != 200:
            return Fault(error.status_code, error.response.text, error.response.headers)
        if body := getattr(error, "body", None):
            return reported(body.get("error", body) if isinstance(body, dict) else body)
        cause = error.__cause__ if isinstance(error, self._sdk.APIError) and error.__cause__ else error
        if isinstance(cause, httpx2.ReadTimeout):
            return Fault(0, f"it was silent for {self._spec.timeout:g} seconds", kind="silence")
        return Fault(0, f"{type(cause).__name__}: {cause}")
