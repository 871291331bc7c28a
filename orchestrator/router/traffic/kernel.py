"""The state of a node's kernel that would make a probe's fate depend on history or luck."""

import contextlib
import os
import random
import socket
import struct
import threading
from collections.abc import Iterator
from pathlib import Path

from orchestrator.router.kernel.netlink import Netlink

_EXPERIMENTAL_ETHERTYPE = 0x88B5
# There and back through a dozen nodes, with address resolution at each.
_HOPS = 72
_NETLINK_NETFILTER = 12
_CONNTRACK_DELETE = 0x0102
_HASH_POLICIES = [Path(f"/proc/sys/net/{version}/fib_multipath_hash_policy") for version in ("ipv4", "ipv6")]
_IGNORE_ECHO = [Path(f"/proc/sys/net/{name}echo_ignore_all") for name in ("ipv4/icmp_", "ipv6/icmp/")]
_HASH_SEED = Path("/proc/sys/net/ipv4/fib_multipath_hash_seed")
# The three lowest bits stand for the source, the target and the protocol.
_HASHED_PORTS = 0x30


def forget_connections() -> None:
    """Drop tracked connections, each of which keeps the translation that its first packet was given."""
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_NETFILTER) as netlink:
        netlink.send(struct.pack("=IHHIIBBH", 20, _CONNTRACK_DELETE, 1, 0, 0, socket.AF_UNSPEC, 0, 0))


def survey() -> dict[str, bool]:
    """Forget the neighbours. Returns the prefix of each route, and whether it has several paths."""
    with contextlib.closing(Netlink()) as netlink:
        netlink.forget_neighbours(answered=True)
        return netlink.prefixes()


def has_relay() -> bool:
    """Whether a program takes every frame from some device, as one must to pass it on."""
    rows = (line.split() for line in Path("/proc/thread-self/net/packet").read_text().splitlines()[1:])
    return any(protocol == "0003" and device != "0" for _, _, _, protocol, device, *_ in rows)


@contextlib.contextmanager
def ignoring_pings() -> Iterator[None]:
    """Echo replies would load the way back."""
    before = {path: path.read_text() for path in _IGNORE_ECHO}
    for path in before:
        path.write_text("1")
    try:
        yield
    finally:
        for path, value in before.items():
            path.write_text(value)


@contextlib.contextmanager
def spreading() -> Iterator[None]:
    """Share equal-cost paths by flow, not by address pair, so that copies of a probe try them all."""
    before = {path: path.read_text() for path in (*_HASH_POLICIES, _HASH_SEED) if os.access(path, os.W_OK)}
    for path in before.keys() - {_HASH_SEED}:
        path.write_text("1")
    try:
        yield
    finally:
        for path, value in before.items():
            path.write_text(value)


def reshuffle_paths(seed: int, turn: int) -> None:
    """For ICMP, which has no ports to vary. Only within `spreading`.

    Linux has the seed from 6.11 on. So the fields that are hashed vary too, starting with all of them.
    """
    with contextlib.suppress(OSError):
        for policy in _HASH_POLICIES:
            policy.with_name("fib_multipath_hash_fields").write_text(str(_HASHED_PORTS | -turn % 8))
            policy.write_text("3")
        _HASH_SEED.write_text(str(seed))


@contextlib.contextmanager
def carried_through() -> Iterator[None]:
    """On leaving, the kernel has carried what was sent inside as far as it will go, however busy it is.

    Each processor works through its own queue of packets in order. So while we stay on one, every frame of
    ours that comes back over the loopback device shows that earlier packets have moved on by a hop.
    """
    allowed = os.sched_getaffinity(0)
    marker = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_EXPERIMENTAL_ETHERTYPE))
    marker.settimeout(30)
    os.sched_setaffinity(0, {random.choice(sorted(allowed))})
    try:
        yield
        for _ in range(_HOPS):
            marker.sendto(b"marker", ("lo", _EXPERIMENTAL_ETHERTYPE))
            marker.recv(16)
    finally:
        os.sched_setaffinity(0, allowed)
        close_later(marker)


def close_later(packet_socket: socket.socket) -> None:
    """Closing a packet socket waits for every processor, which takes tens of milliseconds."""
    threading.Thread(target=packet_socket.close, daemon=True).start()
