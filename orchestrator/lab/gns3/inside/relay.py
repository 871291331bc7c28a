#!/usr/bin/python3 -IS
"""Carries a node's frames between TAP devices and UDP, for a GNS3 server that has no uBridge.

It answers the commands that the server gives uBridge for Docker and QEMU nodes.
"""

import contextlib
import fcntl
import os
import selectors
import shlex
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

# The oldest that the server accepts.
VERSION = "0.9.14"

_TUNSETIFF, _IFF_TAP, _IFF_NO_PI = 0x400454CA, 0x0002, 0x1000
_SO_RCVBUFFORCE = 33
_LARGEST_FRAME = 1 << 16
_FRAMES_IN_A_TURN = 64
_PCAP_HEADER = struct.pack("=IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, _LARGEST_FRAME, 1)


class Bridge:
    """Two descriptors, each of which gives and takes whole frames."""

    def __init__(self) -> None:
        self.ends: list[int] = []
        self.started = False
        self.capture: BinaryIO | None = None

    def carry(self, source: int) -> None:
        for _ in range(_FRAMES_IN_A_TURN):
            try:
                frame = os.read(source, _LARGEST_FRAME)
            except (BlockingIOError, ConnectionRefusedError):
                return
            if self.started and len(self.ends) == 2:
                self._record(frame)
                # A port that is down loses the frame, as a wire would.
                with contextlib.suppress(OSError):
                    os.write(self.ends[self.ends[0] == source], frame)

    def _record(self, frame: bytes) -> None:
        if self.capture:
            seconds, microseconds = divmod(time.time_ns() // 1000, 10**6)
            self.capture.write(struct.pack("=IIII", seconds, microseconds, len(frame), len(frame)) + frame)


class Relay:
    """The command `bridge start b0` is the method `bridge_start`."""

    def __init__(self, selector: selectors.BaseSelector) -> None:
        self._selector = selector
        self._bridges: dict[str, Bridge] = {}
        # By the names that the server chose. Two servers may choose the same, so the kernel names them.
        self._taps: dict[str, str] = {}

    def answer(self, line: str) -> str:
        try:
            module, verb, *arguments = shlex.split(line)
            command: Callable[..., str | None] | None = getattr(self, f"{module}_{verb}", None)
            if not module.isalpha() or not command:
                return f"202-{module} {verb} needs uBridge itself"
            return f"100-{command(*arguments) or 'OK'}"
        except (OSError, KeyError, ValueError, TypeError) as error:
            return f"206-{error!r}"

    def hypervisor_version(self) -> str:
        return VERSION

    def hypervisor_stop(self) -> None:
        """The server hangs up next, which ends us."""

    def bridge_create(self, name: str) -> None:
        self._bridges[name] = Bridge()

    def bridge_delete(self, name: str) -> None:
        self.bridge_stop_capture(name)
        bridge = self._bridges.pop(name)
        while bridge.ends:
            self._detach(bridge, bridge.ends[0])

    def bridge_start(self, name: str) -> None:
        self._bridges[name].started = True

    def bridge_stop(self, name: str) -> None:
        self._bridges[name].started = False

    def bridge_add_nio_tap(self, name: str, tap: str) -> None:
        descriptor = os.open("/dev/net/tun", os.O_RDWR)
        made = fcntl.ioctl(
            descriptor, _TUNSETIFF, struct.pack("16sH22x", b"gns3tap%d", _IFF_TAP | _IFF_NO_PI)
        )
        self._taps[tap] = made[:16].rstrip(b"\0").decode()
        self._attach(self._bridges[name], descriptor)

    def bridge_add_nio_udp(self, name: str, port: str, far_host: str, far_port: str) -> None:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
            with contextlib.suppress(PermissionError):
                udp.setsockopt(socket.SOL_SOCKET, _SO_RCVBUFFORCE, 4 << 20)
            udp.bind((far_host if far_host.startswith("127.") else "", int(port)))
            udp.connect((far_host, int(far_port)))
            self._attach(self._bridges[name], udp.detach())

    def bridge_remove_nio_udp(self, name: str, *_: str) -> None:
        # A Docker node's TAP always comes first.
        self._detach(self._bridges[name], self._bridges[name].ends[1])

    def bridge_reset_packet_filters(self, name: str) -> None:
        """There are none."""

    def bridge_start_capture(self, name: str, path: str) -> None:
        capture = self._bridges[name].capture = Path(path).open("wb", buffering=0)  # noqa: SIM115
        capture.write(_PCAP_HEADER)

    def bridge_stop_capture(self, name: str) -> None:
        bridge = self._bridges[name]
        if bridge.capture:
            bridge.capture.close()
        bridge.capture = None

    def docker_set_mac_addr(self, tap: str, address: str) -> None:
        _set_link(self._taps[tap], "address", address)

    def docker_move_to_ns(self, tap: str, process: str, name: str) -> None:
        _set_link(self._taps.pop(tap), "netns", process, "name", name)

    def _attach(self, bridge: Bridge, end: int) -> None:
        os.set_blocking(end, False)
        bridge.ends.append(end)
        self._selector.register(end, selectors.EVENT_READ, partial(self._carry, bridge, end))

    def _carry(self, bridge: Bridge, end: int) -> None:
        try:
            bridge.carry(end)
        except OSError:
            # The container has ended, and its TAP with it.
            self._detach(bridge, end)

    def _detach(self, bridge: Bridge, end: int) -> None:
        if end in bridge.ends:
            bridge.ends.remove(end)
            self._selector.unregister(end)
            os.close(end)


def _set_link(device: str, *settings: str) -> None:
    done = subprocess.run(["ip", "link", "set", device, *settings], capture_output=True, text=True)
    if done.returncode:
        raise OSError(done.stderr.strip())


def serve(control: socket.socket) -> None:
    """Until the server hangs up."""
    selector = selectors.DefaultSelector()
    relay, pending = Relay(selector), b""
    selector.register(control, selectors.EVENT_READ)
    while True:
        for key, _ in selector.select():
            if key.data:
                key.data()
                continue
            if not (received := control.recv(4096)):
                return
            *lines, pending = (pending + received).split(b"\n")
            for line in lines:
                control.sendall(relay.answer(line.decode()).encode() + b"\r\n")


def main(arguments: list[str]) -> None:
    if "-H" not in arguments:
        print(f"ubridge version {VERSION}")
        return
    host, _, port = arguments[arguments.index("-H") + 1].rpartition(":")
    # The port has no login, so it is open only until the server has come.
    with socket.create_server((host, int(port))) as listener:
        control, _ = listener.accept()
    serve(control)


if __name__ == "__main__":
    main(sys.argv[1:])
