"""A program's model as an HTTP endpoint. Only the routes named here are forwarded, to the one configured."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from functools import partial

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from orchestrator.agents.models.apis import APIS
from orchestrator.agents.models.faults import Fault
from orchestrator.agents.models.gateway import Exchange, Overdue
from orchestrator.agents.models.relay import Relay
from orchestrator.agents.outside.confining import confined
from orchestrator.ani.operations import Json

MAX_BODY_BYTES = 16 << 20
# No SDK retries on this status.
OVER_STATUS = 410
_ROUTES = {api.PATH: name for name, api in APIS.items()}
_COUNTS = ("/messages/count_tokens", "/responses/input_tokens")
# Anthropic's SDK drops the pings that show a thinking model to be alive, so we send our own.
_PING_SECONDS = 10


def application(relay: Relay, *, provider_tools: bool) -> Starlette:
    routes = [Route("/{path:path}", partial(_answer, relay, provider_tools), methods=["POST"])]
    return Starlette(routes=routes)


async def _answer(relay: Relay, provider_tools: bool, request: Request) -> Response:
    path = request.scope["path"].removeprefix("/v1")
    if path not in (*_ROUTES, *_COUNTS):
        return _refusal(
            404, f"only these are forwarded: {', '.join(f'/v1{p}' for p in (*_ROUTES, *_COUNTS))}"
        )
    content = bytearray()
    async for part in request.stream():
        content += part
        if len(content) > MAX_BODY_BYTES:
            return _refusal(413, f"a request is {MAX_BODY_BYTES} bytes at most")
    removed: list[str] = []
    try:
        body = json.loads(content)
        if isinstance(body, dict) and not provider_tools:
            body, removed = confined(body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        return _refusal(400, "the body must be a JSON object")
    if removed:
        relay.note(f"left out what would run at the provider: {', '.join(sorted(set(removed))[:10])}")
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[Json | Response]()

    def put(item: Json | Response) -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(queue.put_nowait, item)

    # The thread reads on if the program hangs up, since the reply's count comes last.
    work = partial(_forward, relay, path, body, request.headers, put)
    threading.Thread(target=lambda: put(work()), name="model", daemon=True).start()
    first = await queue.get()
    if isinstance(first, Response):
        return first
    return StreamingResponse(_events(path, body, first, queue), media_type="text/event-stream")


def _forward(
    relay: Relay, path: str, body: Json, headers: Mapping[str, str], on_event: Callable[[Json], None]
) -> Response:
    try:
        if path in _COUNTS:
            return _json(200, json.dumps(relay.count_tokens(path, body, headers)))
        return _json(200, json.dumps(relay.forward(Exchange(_ROUTES[path], body, headers, on_event))))
    except Fault as fault:
        return _json(fault.status, fault.body) if fault.status >= 400 else _refusal(502, str(fault))
    except Overdue as over:
        return _refusal(OVER_STATUS, str(over))


async def _events(
    path: str, request: Json, first: Json, queue: "asyncio.Queue[Json | Response]"
) -> AsyncIterator[str]:
    is_chat, options = _ROUTES[path] == "chat", request.get("stream_options")
    # We always ask for the count. A client that did not may take each chunk to have a choice.
    drops_count = is_chat and not (isinstance(options, dict) and options.get("include_usage"))
    item: Json | Response = first
    while not isinstance(item, Response):
        if not (drops_count and item.get("usage") and not item.get("choices")):
            yield f"data: {json.dumps(item)}\n\n" if is_chat else _named(item)
        while (arrived := await _next(queue)) is None:
            yield _named({"type": "ping"}) if _ROUTES[path] == "messages" else ": ping\n\n"
        item = arrived
    if item.status_code != 200:
        yield f"event: error\ndata: {' '.join(bytes(item.body).decode().splitlines())}\n\n"
    elif is_chat:
        yield "data: [DONE]\n\n"


async def _next(queue: "asyncio.Queue[Json | Response]") -> Json | Response | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_PING_SECONDS):
            return await queue.get()
    return None


def _named(event: Json) -> str:
    return f"event: {event.get('type')}\ndata: {json.dumps(event)}\n\n"


def _json(status: int, text: str) -> Response:
    return Response(text.encode(errors="replace"), status, media_type="application/json")


def _refusal(status: int, message: str) -> Response:
    return _json(status, json.dumps({"type": "error", "error": {"type": "refused", "message": message}}))
