"""Serves an ASGI application from a thread, on a socket that already listens."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

_MAX_CONNECTIONS = 128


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
