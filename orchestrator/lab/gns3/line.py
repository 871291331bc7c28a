"""A stream of bytes to a node, such as its telnet console."""

import contextlib
import re
import socket
from typing import Protocol

_NEGOTIATION = re.compile(rb"\xff(?:[\xfb-\xfe].|\xfa.*?\xff\xf0|[\xf0-\xf9]|(\xff))", re.DOTALL)
_UNFINISHED = re.compile(rb"\xff(?:[\xfb-\xfe]|\xfa[^\xf0]*)?\Z")
_CONNECT_SECONDS = 30


class Line(Protocol):
    """Each method raises OSError once the far end has gone."""

    def write(self, data: bytes) -> None: ...

    def read(self, seconds: float | None) -> bytes:
        """What has come, which may be nothing if the time ran out."""

    def close(self) -> None: ...


class Telnet:
    """Consoles need no answer to their options, so these are only taken out."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = socket.create_connection((host, port), _CONNECT_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.settimeout(None)
        self._held = b""

    def write(self, data: bytes) -> None:
        self._socket.sendall(data, socket.MSG_NOSIGNAL)

    def read(self, seconds: float | None) -> bytes:
        self._socket.settimeout(seconds)
        try:
            received = self._socket.recv(1 << 16)
        except TimeoutError:
            return b""
        if not received:
            raise ConnectionError("its console has closed")
        data = self._held + received
        cut = unfinished.start() if (unfinished := _UNFINISHED.search(data)) else len(data)
        self._held = data[cut:]
        return _NEGOTIATION.sub(rb"\1", data[:cut])

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
