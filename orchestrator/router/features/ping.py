"""ping, traceroute and telnet, with real packets."""

import errno
import itertools
import select
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from orchestrator.ios.command import Args, Command, Rejected
from orchestrator.ios.features import ping as ios
from orchestrator.ios.features.interface import interfaces
from orchestrator.ios.values import upper
from orchestrator.router.feature import Handler
from orchestrator.router.rib import Address
from orchestrator.router.session import Session

MAX_REPEAT = 1000
# A packet crosses the lab within the call that sends it, so IOS's two seconds would be idle time.
_FIRST_WAIT, _NEXT_WAIT, _MOST_SECONDS = 0.4, 0.1, 10
_SILENT_HOPS = 4
_SERVICES = {"ftp": 21, "telnet": 23, "smtp": 25, "domain": 53, "www": 80, "bgp": 179}
_IP_MTU_DISCOVER, _IP_RECVERR, _IPV6_RECVERR = 10, 11, 25


class _Answer(NamedTuple):
    # reply, expired, port, prohibited, unreachable, too big or silence
    kind: str
    sender: str = ""
    milliseconds: int = 0


_ICMP4 = {(11, 0): "expired", (3, 3): "port", (3, 4): "too big", (3, 13): "prohibited", (3, 1): "silence"}
_ICMP6 = {(3, 0): "expired", (1, 4): "port", (2, 0): "too big", (1, 1): "prohibited", (1, 3): "silence"}
_PING_MARKS = {
    4: {"reply": "!", "expired": "&", "too big": "M", "silence": "."},
    6: {"reply": "!", "expired": "T", "too big": "B", "silence": ".", "prohibited": "A"},
}
_TRACE_MARKS = {"prohibited": "!A", "unreachable": "!H", "silence": "*"}


def _target(args: Args) -> Address:
    if "target" not in args:
        raise Rejected("% Unrecognized host or address, or protocol not running.")
    target: Address = args["target"]
    return target


def _source(session: Session, args: Args) -> Address | None:
    if "source" not in args and "interface" not in args:
        return None
    router = session.router
    for name, each in interfaces(router.config).items():
        own = each.addresses if _target(args).version == 4 else router.links.addresses6(each)[1:]
        for address in own if router.links.is_up(name) else ():
            if name == args.get("interface") or address.ip == args.get("source"):
                return address.ip
    if "source" in args:
        raise Rejected("% Invalid source address- IP address not on any of our up interfaces")
    raise Rejected("% Invalid source interface - IP not enabled or interface is down")


@contextmanager
def _socket(session: Session, args: Args, kind: int, protocol: int = 0) -> Iterator[socket.socket]:
    ipv4, source = _target(args).version == 4, _source(session, args)
    with session.router.system.socket(socket.AF_INET if ipv4 else socket.AF_INET6, kind, protocol) as sock:
        tos = args.get("tos", args.get("dscp", 0) << 2)
        if ipv4:
            sock.setsockopt(socket.IPPROTO_IP, _IP_RECVERR, 1)
            sock.setsockopt(socket.IPPROTO_IP, _IP_MTU_DISCOVER, 3 if "df-bit" in args else 0)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_TOS, tos)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_TTL, 255)
        else:
            sock.setsockopt(socket.IPPROTO_IPV6, _IPV6_RECVERR, 1)
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_TCLASS, tos)
        if source:
            sock.bind((str(source), 0))
        sock.setblocking(False)
        yield sock


def _exchange(sock: socket.socket, payload: bytes, to: tuple[str, int], wait: float) -> _Answer:
    """Send one packet, and wait for its echo or for the ICMP error that it causes."""
    while _next_error(sock):
        pass
    start = time.monotonic()
    try:
        sock.sendto(payload, to)
    except OSError as error:
        return _Answer("too big" if error.errno == errno.EMSGSIZE else "silence")
    poller = select.poll()
    poller.register(sock, select.POLLIN)
    while poller.poll(max(start + wait - time.monotonic(), 0) * 1000):
        elapsed = max(round((time.monotonic() - start) * 1000), 1)
        if answer := _next_error(sock):
            return answer._replace(milliseconds=elapsed)
        try:
            # An echo's sequence number is all that tells it from a late one.
            if sock.recv(1 << 16)[6:8] == payload[6:8]:
                return _Answer("reply", to[0], elapsed)
        except OSError:
            break
    return _Answer("silence")


def _next_error(sock: socket.socket) -> _Answer | None:
    try:
        _, ancillary, _, _ = sock.recvmsg(1, 512, socket.MSG_ERRQUEUE)
    except OSError:
        return None
    data, ipv4 = ancillary[0][2], sock.family == socket.AF_INET
    sender = socket.inet_ntop(sock.family, data[20:24] if ipv4 else data[24:40])
    # A neighbour that does not answer ARP is silence on IOS, though Linux reports it.
    return _Answer((_ICMP4 if ipv4 else _ICMP6).get((data[5], data[6]), "unreachable"), sender.upper())


def _ping(session: Session, args: Args) -> str:
    target, count, size = _target(args), args.get("repeat", 5), args.get("size", 100)
    if count > MAX_REPEAT:
        raise Rejected(f"% This router sends at most {MAX_REPEAT} echo requests at a time.")
    ipv4 = target.version == 4
    answers: list[_Answer] = []
    deadline = time.monotonic() + _MOST_SECONDS
    with _socket(
        session, args, socket.SOCK_DGRAM, socket.IPPROTO_ICMP if ipv4 else socket.IPPROTO_ICMPV6
    ) as sock:
        for sequence in range(count):
            echo = struct.pack("!BBHHH", 8 if ipv4 else 128, 0, 0, 0, sequence).ljust(
                size - (20 if ipv4 else 40), b"\xab"
            )
            wait = 0 if time.monotonic() > deadline else _NEXT_WAIT if answers else _FIRST_WAIT
            answers.append(_exchange(sock, echo, (str(target), 0), wait))
    marks = "".join(_PING_MARKS[target.version].get(answer.kind, "U") for answer in answers)
    times = [answer.milliseconds for answer in answers if answer.kind == "reply"]
    summary = f"Success rate is {100 * len(times) // count} percent ({len(times)}/{count})"
    if times:
        summary += f", round-trip min/avg/max = {min(times)}/{sum(times) // len(times)}/{max(times)} ms"
    source = _source(session, args)
    return "\n".join(
        [
            "Type escape sequence to abort.",
            f"Sending {count}, {size}-byte ICMP Echos to {upper(target)}, "
            f"timeout is {args.get('timeout', 2)} seconds:",
            *([f"Packet sent with a source address of {upper(source)}"] if source else []),
            *(["Packet sent with the DF bit set"] if "df-bit" in args else []),
            *(marks[at : at + 70] for at in range(0, count, 70)),
            summary,
        ]
    )


def _traceroute(session: Session, args: Args) -> str:
    target = _target(args)
    option = (
        (socket.IPPROTO_IP, socket.IP_TTL)
        if target.version == 4
        else (socket.IPPROTO_IPV6, socket.IPV6_UNICAST_HOPS)
    )
    lines = ["Type escape sequence to abort.", f"Tracing the route to {upper(target)}"]
    lines.append("VRF info: (vrf in name/id, vrf out name/id)")
    silent, ports = 0, itertools.count(args.get("port", 33434))
    with _socket(session, args, socket.SOCK_DGRAM) as sock:
        for ttl in range(max(args.get("first", 1), 1), args.get("last", 30) + 1):
            sock.setsockopt(*option, ttl)
            probes = range(args.get("probe", 3))
            answers = [
                _exchange(sock, bytes(8), (str(target), min(next(ports), 65535)), _NEXT_WAIT) for _ in probes
            ]
            lines.append(f"{ttl:>3}{_hop(answers)}")
            kinds = {answer.kind for answer in answers}
            silent = silent + 1 if kinds == {"silence"} else 0
            if kinds - {"expired", "silence"} or silent == _SILENT_HOPS:
                break
    return "\n".join(lines)


def _hop(answers: list[_Answer]) -> str:
    text, sender = "", ""
    for answer in answers:
        if answer.kind != "silence" and answer.sender != sender:
            text += f"\n    {answer.sender}" if sender else f" {answer.sender}"
            sender = answer.sender
        mark = _TRACE_MARKS.get(answer.kind)
        text += f" {mark} " if mark else f" {answer.milliseconds} msec"
    return text


def _telnet(session: Session, args: Args) -> str:
    target, port = _target(args), args.get("port") or _SERVICES[args.get("service", "telnet")]
    with _socket(session, args, socket.SOCK_STREAM) as sock:
        sock.settimeout(_FIRST_WAIT)
        status = sock.connect_ex((str(target), port))
    trying = f"Trying {upper(target)}{'' if port == 23 else f', {port}'} ..."
    if status == 0:
        return f"{trying} Open\n\n[Connection to {upper(target)} closed]"
    if status == errno.ECONNREFUSED:
        return f"{trying}\n% Connection refused by remote host"
    if status in (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EACCES):
        return f"{trying}\n% Destination unreachable; gateway or host down"
    return f"{trying}\n% Connection timed out; remote host not responding"


HANDLERS: dict[Command, Handler] = {ios.PING: _ping, ios.TRACEROUTE: _traceroute, ios.TELNET: _telnet}
