"""The model socket: HTTP on a Unix socket, forwarded to the agent's one configured endpoint."""

from contextlib import AbstractContextManager
from pathlib import Path

import anyio
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from orchestrator.agents.models.gateway import Answer
from orchestrator.agents.models.relay import Relay, refusal
from orchestrator.ani.http import serving
from orchestrator.rpc import sockets

MAX_BODY_BYTES = 16 << 20


def serve_model(relay: Relay, path: Path) -> AbstractContextManager[None]:
    async def answer(request: Request) -> Answer:
        body = bytearray()
        async for part in request.stream():
            body += part
            if len(body) > MAX_BODY_BYTES:
                return refusal(413, f"a request is {MAX_BODY_BYTES} bytes at most")
        return await anyio.to_thread.run_sync(
            relay.answer, request.scope["path"], bytes(body), request.headers, abandon_on_cancel=True
        )

    async def forward(request: Request) -> Response:
        reply = await answer(request)
        return Response(reply.body, reply.status, media_type=reply.content_type)

    app = Starlette(routes=[Route("/{path:path}", forward, methods=["POST"])])
    return serving(app, sockets.listen(path, 0o666))
