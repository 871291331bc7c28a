"""Serves an ASGI application from a thread, on a socket that already listens."""

import hmac
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from orchestrator.errors import InputError

_MAX_CONNECTIONS = 128


def listen(port: int) -> socket.socket:
    """On loopback. Port 0 is any free one."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {error}; choose another") from error


def guarded(app: ASGIApp, token: str) -> ASGIApp:
    """For those who have the token: as a bearer, or as Anthropic's clients send a key."""

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        scheme, _, bearer = headers.get(b"authorization", b"").partition(b" ")
        given = (bearer if scheme.lower() == b"bearer" else b"", headers.get(b"x-api-key", b""))
        admitted = scope["type"] != "http" or any(hmac.compare_digest(each, token.encode()) for each in given)
        message = {"error": "send the header `Authorization: Bearer TOKEN`"}
        answer = app if admitted else JSONResponse(message, 401, {"www-authenticate": "Bearer"})
        await answer(scope, receive, send)

    return check


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    """On the way out, a reply in progress gets a moment to leave."""
    config = uvicorn.Config(
        app,
        interface="asgi3",
        log_config=None,
        log_level="critical",
        access_log=False,
        ws="none",
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_keep_alive=3600,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    with listener:
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join(10)
