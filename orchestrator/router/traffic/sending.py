"""The sending end of a probe."""

import contextlib
import errno
import socket
import struct
import time
from collections.abc import Iterator

from orchestrator.router.traffic import packets
from orchestrator.router.traffic.packets import Stream

_IP_TRANSPARENT, _IPV6_TRANSPARENT = 19, 75
_IP_MTU_DISCOVER, _NEVER = 10, 0
_IPV6_AUTOFLOWLABEL = 70
_TCP_ESTABLISHED, _TCP_CLOSE_WAIT = 1, 8
_NO_ROUTE, _NO_ADDRESS = "the sender has no route to it", "the sender lacks the source address"
# What the network under test can do to a sender. Any other error is the lab's.
_REFUSALS = {
    errno.ENETUNREACH: _NO_ROUTE,
    errno.EHOSTUNREACH: _NO_ROUTE,
    errno.EINVAL: _NO_ROUTE,
    errno.ENETDOWN: _NO_ROUTE,
    errno.EADDRNOTAVAIL: _NO_ADDRESS,
    # A service of the node has the source port, so only the raw packet goes.
    errno.EADDRINUSE: "",
    **dict.fromkeys(
        (errno.EPERM, errno.EACCES, errno.ECONNREFUSED, errno.ECONNRESET, errno.EPIPE, errno.EPROTO), ""
    ),
    **dict.fromkeys((errno.EAGAIN, errno.ENOBUFS, errno.EMSGSIZE, errno.EINPROGRESS, errno.EHOSTDOWN), ""),
}


def is_local(address: str) -> bool:
    with socket.socket(packets.family(6 if ":" in address else 4), socket.SOCK_DGRAM) as trial:
        try:
            trial.bind((address, 0))
        except OSError:
            return False
    return True


def resetting(connection: socket.socket) -> socket.socket:
    """Closing resets, so that no half-closed connection is left in the lab."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    return connection


class Sender:
    """Sends one stream's packets through a raw socket, which lets it choose every field."""

    def __init__(self, stream: Stream, *, spoofed: bool = False) -> None:
        self.stream = stream
        # Why nothing could be sent, if that is so.
        self.obstacle = ""
        self._spoofed = spoofed
        self._sockets = contextlib.ExitStack()
        self._raw = self._open(socket.SOCK_RAW, packets.protocol_number(stream.protocol, stream.version))
        self._source_port = stream.source_port or self._reserve_port()
        self._source: str | None = None
        self._connection: socket.socket | None = None
        self._answered = False
        try:
            with self._refusals():
                self._raw.bind((stream.source or "", 0))
                self._raw.connect((stream.to, 0))
                self._source = self._raw.getsockname()[0]
        except OSError:
            self.close()
            raise

    def send(self, *, answer: bool = False) -> float:
        """Send one packet, and return the time that it bears."""
        now = time.time()
        if self._source:
            data = packets.payload(self.stream, now, answer=answer)
            with self._refusals():
                self._raw.send(packets.build(self.stream, self._source, self._source_port, data))
        return now

    def connect(self) -> None:
        """Open a real TCP connection, giving up an earlier try, which the kernel repeats too slowly."""
        if not self._source or self._answered:
            return
        if self._connection:
            self._connection.close()
        self._connection = resetting(self._open(socket.SOCK_STREAM))
        self._connection.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with self._refusals():
            self._connection.bind((self._source, self.stream.source_port))
            self._connection.connect((self.stream.to, self.stream.port))

    def answered(self) -> bool:
        """Whether the answer has come. Once a TCP handshake is done, this sends the connection's data."""
        if self._answered or not self._source:
            return self._answered
        if not self._connection:
            self._answered = self._read_answer()
        elif self._connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1)[0] in (
            _TCP_ESTABLISHED,
            _TCP_CLOSE_WAIT,
        ):
            self._answered = True
            with self._refusals():
                self._connection.send(packets.payload(self.stream, time.time()))
        return self._answered

    def close(self) -> None:
        self._sockets.close()

    def _read_answer(self) -> bool:
        while True:
            try:
                data = self._raw.recv(256)
            except BlockingIOError:
                return False
            except OSError:
                # An ICMP error that came back is reported once.
                continue
            start = (data[0] & 15) * 4 if self.stream.version == 4 else 0
            segment = packets.read_segment(data[start:], self._raw.proto)
            if segment and segment.is_answer and segment.token == self.stream.token:
                return True

    def _open(self, kind: socket.SocketKind, number: int = 0) -> socket.socket:
        opened = self._sockets.enter_context(socket.socket(packets.family(self.stream.version), kind, number))
        opened.setblocking(False)
        if self.stream.version == 6:
            opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_TCLASS, self.stream.dscp << 2)
            opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_UNICAST_HOPS, self.stream.ttl)
            opened.setsockopt(socket.IPPROTO_IPV6, _IPV6_TRANSPARENT, self._spoofed)
            # Making up a label leaves a hash on the packet, which would pick the same path for every copy.
            opened.setsockopt(socket.IPPROTO_IPV6, _IPV6_AUTOFLOWLABEL, 0)
        else:
            opened.setsockopt(socket.IPPROTO_IP, socket.IP_TOS, self.stream.dscp << 2)
            opened.setsockopt(socket.IPPROTO_IP, socket.IP_TTL, self.stream.ttl)
            opened.setsockopt(socket.IPPROTO_IP, _IP_TRANSPARENT, self._spoofed)
            opened.setsockopt(socket.IPPROTO_IP, _IP_MTU_DISCOVER, _NEVER)
        return opened

    def _reserve_port(self) -> int:
        """A port that no other probe of this node has. It also serves as the id of an echo request."""
        holder = self._open(socket.SOCK_DGRAM)
        holder.bind(("", 0))
        return int(holder.getsockname()[1])

    @contextlib.contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise
            if not self._source:
                self.obstacle = _REFUSALS[error.errno]
