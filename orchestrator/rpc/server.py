"""Serves a handler on a Unix socket, with a thread per connection so that no client stalls another."""

import contextlib
import os
import socket
import threading
from pathlib import Path
from typing import BinaryIO, Self

from orchestrator.rpc import sockets
from orchestrator.rpc.messages import FAILED, INVALID_REQUEST, Handler, answer, rejection

MAX_REQUEST_BYTES = 4 << 20
MAX_CONNECTIONS = 128
# How long closing waits for replies that are on their way.
_GRACE_SECONDS = 2.0


def serve(connection: socket.socket, handler: Handler, max_request: int = MAX_REQUEST_BYTES) -> None:
    """Answer one connection's requests in order until it ends, then close it."""
    with contextlib.suppress(OSError), connection, connection.makefile("rb") as lines:
        while line := lines.readline(max_request + 1):
            if len(line) > max_request and not line.endswith(b"\n"):
                _skip_line(lines)
                connection.sendall(rejection(INVALID_REQUEST, f"a request is {max_request} bytes at most"))
            elif line.strip():
                connection.sendall(answer(line, handler))


def _skip_line(lines: BinaryIO) -> None:
    while (part := lines.readline(1 << 16)) and not part.endswith(b"\n"):
        pass


class Server:
    """Listens from the moment that it is made. The handler is called from many threads at once."""

    def __init__(
        self, path: Path, handler: Handler, *, mode: int = 0o600, max_request: int = MAX_REQUEST_BYTES
    ) -> None:
        self.path = path.absolute()
        self._handler = handler
        self._max_request = max_request
        self._listener = sockets.listen(self.path, mode)
        self._file = self.path.stat()
        self._closed = threading.Event()
        self._changed = threading.Condition()
        self._connections: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, name="rpc-accept", daemon=True)
        self._acceptor.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop, and remove the socket. A request that is being answered still gets its reply."""
        with self._changed:
            if self._closed.is_set():
                return
            self._closed.set()
        with contextlib.suppress(OSError):
            if os.path.samestat(self.path.stat(), self._file):
                self.path.unlink()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        with self._changed:
            self._shut_connections(socket.SHUT_RD)
            self._changed.wait_for(lambda: not self._connections, _GRACE_SECONDS)
            self._shut_connections(socket.SHUT_RDWR)

    def _shut_connections(self, how: int) -> None:
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(how)

    def _accept(self) -> None:
        while not self._closed.is_set():
            try:
                connection, _ = self._listener.accept()
            except OSError:
                # Closed, or out of descriptors until some client leaves.
                self._closed.wait(0.05)
            else:
                self._admit(connection)

    def _admit(self, connection: socket.socket) -> None:
        with self._changed:
            if len(self._connections) < MAX_CONNECTIONS:
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection,), name="rpc", daemon=True).start()
                return
        with contextlib.suppress(OSError), connection:
            connection.sendall(rejection(FAILED, f"{MAX_CONNECTIONS} connections are open; close one"))

    def _serve(self, connection: socket.socket) -> None:
        try:
            serve(connection, self._handler, self._max_request)
        finally:
            with self._changed:
                self._connections.discard(connection)
                self._changed.notify_all()
