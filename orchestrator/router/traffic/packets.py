"""Probe packets. Each carries a token, so it is known again whatever NAT has done to its headers."""

import socket
import struct
from dataclasses import dataclass

# The last is for ICMP other than a ping, so that an echo reply which we send is not taken for an answer.
_REQUEST, _ANSWER, _MESSAGE = b"NCB?", b"NCB!", b"NCB."
_STAMP = struct.Struct("!4s8sd")
ECHO = {4: 8, 6: 128}
_ECHO_REPLY = {4: 0, 6: 129}
_SYN, _ACK = 0x02, 0x10
_IPV6_FRAGMENT, _GRE, _GRE_KEY = 44, 47, 0x20


@dataclass(frozen=True)
class Stream:
    """Where packets go and what they look like."""

    token: str
    # A name, or another IP protocol's number.
    protocol: str
    to: str
    port: int = 0
    source: str | None = None
    source_port: int = 0
    dscp: int = 0
    size: int = 100
    ttl: int = 64
    # An ICMP type times 256, plus the code. None is a ping.
    message: int | None = None
    # Whether TCP segments are from the middle of a connection.
    established: bool = False

    @property
    def version(self) -> int:
        return 6 if ":" in self.to else 4


@dataclass(frozen=True)
class Segment:
    """What follows the IP header of one of our packets."""

    token: str
    sent_at: float
    is_answer: bool
    is_syn: bool
    source_port: int
    port: int


def family(version: int) -> socket.AddressFamily:
    return socket.AF_INET6 if version == 6 else socket.AF_INET


def protocol_number(protocol: str, version: int) -> int:
    icmp = socket.IPPROTO_ICMPV6 if version == 6 else socket.IPPROTO_ICMP
    return {"icmp": icmp, "tcp": socket.IPPROTO_TCP, "udp": socket.IPPROTO_UDP}.get(protocol) or int(protocol)


def payload(stream: Stream, sent_at: float, *, answer: bool = False) -> bytes:
    headers = (40 if stream.version == 6 else 20) + (20 if stream.protocol == "tcp" else 8)
    kind = _ANSWER if answer else _REQUEST if stream.message is None else _MESSAGE
    stamp = _STAMP.pack(kind, bytes.fromhex(stream.token), sent_at)
    return stamp.ljust(stream.size - headers, b"\0")


def build(stream: Stream, source: str, source_port: int, data: bytes) -> bytes:
    """Without the IP header. Any other protocol gets a header like UDP's."""
    if stream.protocol == "icmp":
        message = ECHO[stream.version] << 8 if stream.message is None else stream.message
        header, at = struct.pack("!HHHH", message, 0, source_port, 1), 2
    elif stream.protocol != "tcp":
        # There GRE has its version, and NAT passes over one that looks like PPTP's.
        first = _GRE_KEY << 8 if stream.protocol == str(_GRE) else source_port
        header, at = struct.pack("!HHHH", first, stream.port, 8 + len(data), 0), 6
    else:
        sequence, flags = int(stream.token[:8], 16), _ACK if stream.established else _SYN
        header, at = (
            struct.pack("!HHIIBBHHH", source_port, stream.port, sequence, 0, 0x50, flags, 8192, 0, 0),
            16,
        )
    segment = header + data
    number = protocol_number(stream.protocol, stream.version)
    pseudo = b""
    if number != socket.IPPROTO_ICMP:
        addresses = (socket.inet_pton(family(stream.version), address) for address in (source, stream.to))
        pseudo = b"".join(addresses) + struct.pack("!HH", number, len(segment))
    return segment[:at] + checksum(pseudo + segment) + segment[at + 2 :]


def checksum(data: bytes) -> bytes:
    # A sum of 16-bit words with the carries added back is the whole number modulo 0xFFFF.
    total = int.from_bytes(data + b"\0" * (len(data) % 2)) % 0xFFFF
    return (0xFFFF - total).to_bytes(2)


def read_segment(data: bytes, number: int) -> Segment | None:
    """None for anything that is not ours, such as an ICMP error that quotes one of our packets."""
    if len(data) < 8 + _STAMP.size:
        return None
    is_tcp = number == socket.IPPROTO_TCP
    start = (data[12] >> 4) * 4 if is_tcp else 8
    if len(data) < start + _STAMP.size:
        return None
    kind, token, sent_at = _STAMP.unpack_from(data, start)
    if kind not in (_REQUEST, _ANSWER, _MESSAGE):
        return None
    if number in (socket.IPPROTO_ICMP, socket.IPPROTO_ICMPV6):
        return Segment(
            token.hex(), sent_at, kind == _REQUEST and data[0] in _ECHO_REPLY.values(), False, 0, 0
        )
    source_port, port = struct.unpack_from("!HH", data)
    return Segment(token.hex(), sent_at, kind == _ANSWER, is_tcp and bool(data[13] & _SYN), source_port, port)


def read_packet(data: bytes) -> tuple[Segment, int, int] | None:
    """The segment in an IPv4 or IPv6 packet, and the packet's time to live and DSCP.

    In a tunnel the time to live is the inner packet's, and the DSCP the outer one's.
    """
    # Older kernels leave a relay's tag before the packet. No IP version is 0, as its priority is.
    data = data if data[:1] >= b"\x10" else data[4:]
    if len(data) < 48:
        return None
    if data[0] >> 4 == 4:
        number, ttl, start = data[9], data[8], (data[0] & 15) * 4
    elif data[6] == _IPV6_FRAGMENT:
        number, ttl, start = data[40], data[7], 48
    else:
        number, ttl, start = data[6], data[7], 40
    segment = read_segment(data[start:], number)
    dscp = data[1] >> 2 if data[0] >> 4 == 4 else int.from_bytes(data[:2]) >> 6 & 63
    if not segment and number == _GRE and len(data) > start:
        inner = read_packet(data[start + (8 if data[start] & _GRE_KEY else 4) :])
        return inner and (*inner[:2], dscp)
    return (segment, ttl, dscp) if segment else None
