"""A JSON-RPC 2.0 client that many threads can use at once."""

import contextlib
import json
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from orchestrator.rpc import sockets
from orchestrator.rpc.messages import RpcError, encode


class Client:
    """Calls the server at a path, or at the far end of the sockets that a function makes.

    Calls that overlap get a connection each. An error reply raises RpcError; a server that is gone, or
    silent for `timeout` seconds, raises OSError.
    """

    def __init__(self, server: Path | Callable[[], socket.socket], timeout: float | None = None) -> None:
        self._server = server
        self._timeout = timeout
        self._lock = threading.Lock()
        self._idle: list[socket.socket] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, method: str, /, **params: Any) -> Any:
        request = encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        connection = self._take()
        try:
            reply = _exchange(connection, request)
        except BaseException:
            # Its reply may still come, and would be taken for the next call's.
            connection.close()
            raise
        self._give_back(connection)
        if error := reply.get("error"):
            raise RpcError(error["code"], error["message"], error.get("data"))
        return reply["result"]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> socket.socket:
        with self._lock:
            if self._closed:
                raise ConnectionError("the client is closed")
            if self._idle:
                return self._idle.pop()
        connection = sockets.connect(self._server) if isinstance(self._server, Path) else self._server()
        connection.settimeout(self._timeout)
        return connection

    def _give_back(self, connection: socket.socket) -> None:
        with self._lock:
            if self._closed:
                connection.close()
            else:
                self._idle.append(connection)


def _exchange(connection: socket.socket, request: bytes) -> Any:
    # A server that turns us away says why before it hangs up.
    with contextlib.suppress(BrokenPipeError):
        connection.sendall(request, socket.MSG_NOSIGNAL)
    line = bytearray()
    while not line.endswith(b"\n"):
        part = connection.recv(1 << 16)
        if not part:
            raise ConnectionError("the server closed the connection")
        line += part
    return json.loads(line)
