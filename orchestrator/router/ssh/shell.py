"""A device's command line on an SSH channel. Like IOS, it echoes what is typed."""

import asyncio
import re
from collections.abc import AsyncIterator

import asyncssh

from orchestrator.router.ssh.devices import Devices

_MOST_BYTES = 1 << 14
_KEYS = re.compile(rb"(\r[\n\0]?|\n|\x1a|\x08|\x7f|\x15|\x1b\[[0-9;]*[A-Za-z~]|\0)")


async def serve(process: asyncssh.SSHServerProcess[bytes], devices: Devices, name: str) -> int:
    terminal = await asyncio.to_thread(devices.terminal, name)
    try:
        if process.command:
            replies = [await asyncio.to_thread(terminal.send, line) for line in process.command.splitlines()]
            process.stdout.write(b"".join(_wire(reply.output) for reply in replies))
            return int(any(reply.error for reply in replies))
        process.stdout.write(b"\r\n" + terminal.prompt.encode())
        async for line in _lines(process):
            reply = await asyncio.to_thread(terminal.send, line)
            process.stdout.write(_wire(reply.output) + (b"" if reply.closed else reply.prompt.encode()))
            await process.stdout.drain()
            if reply.closed:
                break
        return 0
    finally:
        terminal.close()


def _wire(output: str) -> bytes:
    return (output + "\n" if output else "").replace("\n", "\r\n").encode(errors="replace")


async def _lines(process: asyncssh.SSHServerProcess[bytes]) -> AsyncIterator[str]:
    line, previous = b"", b""
    while data := await _read(process):
        for part in filter(None, _KEYS.split(data)):
            # The two halves of a CRLF may arrive apart.
            if (previous, previous := part) == (b"\r", b"\n") or part[:1] in (b"\0", b"\x1b"):
                continue
            if part[:1] in (b"\r", b"\n", b"\x1a"):
                process.stdout.write(b"^Z\r\n" if part == b"\x1a" else b"\r\n")
                yield "end" if part == b"\x1a" else line.decode(errors="replace")
                line = b""
            elif part in (b"\x08", b"\x7f", b"\x15"):
                erased = len(line) if part == b"\x15" else min(len(line), 1)
                process.stdout.write(b"\x08 \x08" * erased)
                line = line[: len(line) - erased]
            elif len(line) < _MOST_BYTES:
                process.stdout.write(part)
                line += part


async def _read(process: asyncssh.SSHServerProcess[bytes]) -> bytes:
    while True:
        try:
            return await process.stdin.read(4096)
        except (asyncssh.TerminalSizeChanged, asyncssh.BreakReceived, asyncssh.SignalReceived):
            continue
