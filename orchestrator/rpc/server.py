"""Serves a handler on a Unix socket, with a thread per connection so that no client stalls another."""

import contextlib
import os
import socket
import socketserver
import threading
from pathlib import Path
from typing import Any, BinaryIO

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


class Server(socketserver.ThreadingUnixStreamServer):
    """Listens from the moment that it is made. The handler is called from many threads at once."""

    daemon_threads = True

    def __init__(
        self, path: Path, handler: Handler, *, mode: int = 0o600, max_request: int = MAX_REQUEST_BYTES
    ) -> None:
        self.path = path.absolute()
        self._handler = handler
        self._max_request = max_request
        self.socket = sockets.listen(self.path, mode)
        # Its subclass would make a socket, which could not have a long path.
        socketserver.BaseServer.__init__(self, str(self.path), socketserver.BaseRequestHandler)
        self._file = self.path.stat()
        self._closing = threading.Lock()
        self._changed = threading.Condition()
        self._connections: set[socket.socket] = set()
        threading.Thread(target=self.serve_forever, name="rpc-accept", daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop, and remove the socket. A request that is being answered still gets its reply."""
        if not self._closing.acquire(blocking=False):
            return
        with contextlib.suppress(OSError):
            if os.path.samestat(self.path.stat(), self._file):
                self.path.unlink()
        # Wakes the loop, which would otherwise notice only at its next poll.
        self.socket.shutdown(socket.SHUT_RDWR)
        self.shutdown()
        self.server_close()
        with self._changed:
            self._shut_connections(socket.SHUT_RD)
            self._changed.wait_for(lambda: not self._connections, _GRACE_SECONDS)
            self._shut_connections(socket.SHUT_RDWR)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        with self._changed:
            if len(self._connections) < MAX_CONNECTIONS:
                self._connections.add(request)
                return True
        with contextlib.suppress(OSError):
            request.sendall(rejection(FAILED, f"{MAX_CONNECTIONS} connections are open; close one"))
        return False

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            serve(request, self._handler, self._max_request)
        finally:
            with self._changed:
                self._connections.discard(request)
                self._changed.notify_all()

    def _shut_connections(self, how: int) -> None:
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(how)
