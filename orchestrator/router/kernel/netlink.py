"""Questions to the kernel that come too often to start `ip` for each."""

import socket
import struct

DUMP = 0x300

_ATTRIBUTE = struct.Struct("=HH")
_HEADER = struct.Struct("=IHHII")
_NEIGHBOUR = struct.Struct("=BxxxiHBB")
_ROUTE = struct.Struct("=BB6xI")
_ERROR, _DONE, _GET_ROUTE, _NEW_NEIGHBOUR, _DELETE_NEIGHBOUR, _GET_NEIGHBOUR = 2, 3, 26, 28, 29, 30
_REQUEST, _ACKNOWLEDGE, _CREATE, _CLONED = 0x1, 0x4, 0x400, 0x200
_INCOMPLETE, _FAILED, _NO_ARP, _PERMANENT = 0x01, 0x20, 0x40, 0x80
_DESTINATION, _NEXT_HOPS, _RESOLVE = 1, 9, 0x1
_UNSPECIFIED: dict[int, bytes] = {socket.AF_INET: bytes(4), socket.AF_INET6: bytes(16)}


class Netlink:
    """Speaks to the network namespace that the calling thread is in. For one thread at a time."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE)

    def ask(self, kind: int, flags: int, body: bytes) -> list[bytes]:
        """The messages of the answer. A refusal means that the entry went meanwhile, and is no matter."""
        self._socket.send(_HEADER.pack(_HEADER.size + len(body), kind, _REQUEST | flags, 0, 0) + body)
        messages: list[bytes] = []
        while True:
            data, offset = self._socket.recv(1 << 16), 0
            while offset < len(data):
                length, kind, *_ = _HEADER.unpack_from(data, offset)
                if kind in (_DONE, _ERROR):
                    return messages
                messages.append(data[offset + _HEADER.size : offset + length])
                offset += _aligned(length)

    def prefixes(self) -> dict[str, bool]:
        """Those of every table's routes, and whether each has several paths."""
        found: dict[str, bool] = {}
        for route in self.ask(_GET_ROUTE, DUMP, bytes(_ROUTE.size)):
            family, length, flags = _ROUTE.unpack_from(route)
            if family in _UNSPECIFIED and not flags & _CLONED:
                own = attributes(route[_ROUTE.size :])
                prefix = f"{socket.inet_ntop(family, own.get(_DESTINATION, _UNSPECIFIED[family]))}/{length}"
                # Each next hop begins with its length.
                several = _NEXT_HOPS in own and _ATTRIBUTE.unpack_from(own[_NEXT_HOPS])[0] < len(
                    own[_NEXT_HOPS]
                )
                found[prefix] = several or found.get(prefix, False)
        return found

    def forget_neighbours(self, *, answered: bool, ask_again: bool = False) -> None:
        """Drop the ARP and ND entries that got no answer; with `answered`, the others too."""
        for entry in self.ask(_GET_NEIGHBOUR, DUMP, bytes(_NEIGHBOUR.size)):
            family, interface, state, _, _ = _NEIGHBOUR.unpack_from(entry)
            has_answer = not state & (_INCOMPLETE | _FAILED)
            if state & (_NO_ARP | _PERMANENT) or (has_answer and not answered):
                continue
            address = attributes(entry[_NEIGHBOUR.size :])[_DESTINATION]
            address = _ATTRIBUTE.pack(_ATTRIBUTE.size + len(address), _DESTINATION) + address
            self.ask(_DELETE_NEIGHBOUR, _ACKNOWLEDGE, _NEIGHBOUR.pack(family, interface, 0, 0, 0) + address)
            if has_answer and ask_again:
                request = _NEIGHBOUR.pack(family, interface, 0, _RESOLVE, 0) + address
                self.ask(_NEW_NEIGHBOUR, _ACKNOWLEDGE | _CREATE, request)

    def close(self) -> None:
        self._socket.close()


def attributes(data: bytes) -> dict[int, bytes]:
    found, offset = {}, 0
    while offset < len(data):
        length, kind = _ATTRIBUTE.unpack_from(data, offset)
        found[kind] = data[offset + _ATTRIBUTE.size : offset + length]
        offset += _aligned(length)
    return found


def _aligned(length: int) -> int:
    return (length + 3) & ~3
