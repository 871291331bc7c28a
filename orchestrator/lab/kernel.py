"""What settling needs of the kernel: news of routes, and state that lags behind a clock that leaps."""

import errno
import socket
import struct

from orchestrator.router.kernel.netlink import DUMP, Netlink, attributes

_LINK = struct.Struct("=BxHiII")

_GET_LINK, _CARRIER_LOSSES = 18, 48
_RUNNING, _CARRIER = 0x40, 0x10000
_IPV4_ROUTES, _IPV6_ROUTES = 0x40, 0x400


class Kernel:
    """Speaks to the network namespace that the calling thread is in. For one thread at a time."""

    def __init__(self) -> None:
        self._netlink = Netlink()
        self._news = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE)
        # That there is news is all that counts, so most of it may be lost.
        self._news.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        self._news.bind((0, _IPV4_ROUTES | _IPV6_ROUTES))
        self._route_changes = 0

    def route_changes(self) -> int:
        """A number that has grown if a route has come, gone or changed."""
        while True:
            try:
                self._news.recv(1, socket.MSG_DONTWAIT)
            except BlockingIOError:
                return self._route_changes
            except OSError as error:
                if error.errno != errno.ENOBUFS:
                    raise
            self._route_changes += 1

    def has_carrier_news(self) -> bool:
        """A carrier has come or gone, and the daemons have yet to be told."""
        links = map(_LINK.unpack_from, self._links())
        return any(bool(flags & _RUNNING) != bool(flags & _CARRIER) for *_, flags, _ in links)

    def carrier_losses(self) -> int:
        """A number that has grown if a link has gone down, however briefly."""
        counts = (attributes(link[_LINK.size :]).get(_CARRIER_LOSSES, bytes(4)) for link in self._links())
        return sum(struct.unpack("=I", count)[0] for count in counts)

    def forget_neighbours(self, *, resolved: bool) -> None:
        """Drop the ARP and ND entries that got no answer; with `resolved`, ask again about the others.

        Left alone, the kernel takes a second to ask again, and half a minute to doubt an answer.
        """
        self._netlink.forget_neighbours(answered=resolved, ask_again=True)

    def close(self) -> None:
        self._netlink.close()
        self._news.close()

    def _links(self) -> list[bytes]:
        return self._netlink.ask(_GET_LINK, DUMP, bytes(_LINK.size))
