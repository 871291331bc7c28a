"""Lets a node stand in for other hosts of its LANs, for the length of one exchange."""

import contextlib
import errno
import socket
import struct
import time
from collections.abc import Iterator, Sequence
from ipaddress import ip_address

from orchestrator.router.traffic.packets import family
from orchestrator.router.traffic.sending import is_local

_HEADER = struct.Struct("=IHHII")
_ADDRESS = struct.Struct("=BBBBI")
_ROUTE = struct.Struct("=BBBBBBBBI")
_ERROR, _DONE, _NEW_ADDRESS, _GET_ADDRESS, _NEW_ROUTE = 2, 3, 20, 22, 24
_REQUEST, _ACKNOWLEDGE, _DUMP, _CREATE_ONLY = 0x1, 0x4, 0x300, 0x600
_IFA_ADDRESS, _IFA_LOCAL, _DESTINATION, _OUT_INTERFACE = 1, 2, 1, 4
_LOCAL_TABLE, _BOOT, _HOST_SCOPE, _LOCAL_TYPE, _LOOPBACK = 255, 3, 254, 2, 1
_READY_SECONDS = 5


@contextlib.contextmanager
def taking_on(guests: Sequence[tuple[str, str, bool]]) -> Iterator[None]:
    """Each is an address, the node's own one on that LAN, and whether neighbours must be able to ask for it.

    A LAN on which the node has lost its own address, to a pulled cable or a config, has no hosts.
    """
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as netlink:
        interfaces = _interfaces(netlink)
        made, awaited = [], []
        try:
            for text, own, on_link in guests:
                if interface := interfaces.get(ip_address(own).packed):
                    kind, body = _as_address(text, interface) if on_link else _as_route(text)
                    if _ask(netlink, kind, _CREATE_ONLY, body):
                        made.append((kind, body))
                        awaited += [text] * on_link
            # An IPv6 address is usable only once the kernel has come round to it.
            give_up = time.monotonic() + _READY_SECONDS
            while not all(map(is_local, awaited)) and time.monotonic() < give_up:
                time.sleep(0.002)
            yield
        finally:
            for kind, body in made:
                _ask(netlink, kind + 1, 0, body)


def _as_address(text: str, interface: int) -> tuple[int, bytes]:
    address = ip_address(text)
    head = _ADDRESS.pack(family(address.version), address.max_prefixlen, 0, 0, interface)
    return _NEW_ADDRESS, head + _attribute(_IFA_LOCAL, address.packed)


def _as_route(text: str) -> tuple[int, bytes]:
    """A local route, since a routing daemon would announce a new address."""
    address = ip_address(text)
    kind = _LOCAL_TABLE, _BOOT, _HOST_SCOPE, _LOCAL_TYPE
    head = _ROUTE.pack(family(address.version), address.max_prefixlen, 0, 0, *kind, 0)
    device = _attribute(_OUT_INTERFACE, struct.pack("=I", _LOOPBACK))
    return _NEW_ROUTE, head + _attribute(_DESTINATION, address.packed) + device


def _attribute(kind: int, value: bytes) -> bytes:
    return struct.pack("=HH", 4 + len(value), kind) + value


def _ask(netlink: socket.socket, kind: int, flags: int, body: bytes) -> bool:
    """False if it was so already."""
    netlink.send(_HEADER.pack(_HEADER.size + len(body), kind, _REQUEST | _ACKNOWLEDGE | flags, 0, 0) + body)
    code = -struct.unpack_from("=i", netlink.recv(4096), _HEADER.size)[0]
    if code not in (0, errno.EEXIST, errno.EADDRNOTAVAIL, errno.ESRCH, errno.ENODEV):
        raise OSError(code, f"an address could not be taken on: {errno.errorcode[code]}")
    return not code


def _interfaces(netlink: socket.socket) -> dict[bytes, int]:
    """The index of the interface that has each address."""
    request = _HEADER.pack(_HEADER.size + _ADDRESS.size, _GET_ADDRESS, _REQUEST | _DUMP, 0, 0)
    netlink.send(request + bytes(_ADDRESS.size))
    found: dict[bytes, int] = {}
    while True:
        data = netlink.recv(1 << 16)
        while data:
            length, kind, *_ = _HEADER.unpack_from(data)
            if kind in (_DONE, _ERROR):
                return found
            start = _HEADER.size + _ADDRESS.size
            size, first = struct.unpack_from("=HH", data, start)
            if first == _IFA_ADDRESS:
                found[data[start + 4 : start + size]] = _ADDRESS.unpack_from(data, _HEADER.size)[4]
            data = data[length:]
