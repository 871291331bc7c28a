"""SCP of one file to or from a device's flash. asyncssh's own server would expose the machine's files."""

import asyncio
import re

import asyncssh

from orchestrator.ios.features.files import FLASH, location
from orchestrator.router.ssh.devices import Devices

_MOST_BYTES = 8 << 20
_OK = b"\0"


async def serve(process: asyncssh.SSHServerProcess[bytes], devices: Devices, device: str) -> int:
    words = (process.command or "").split()
    path = words[-1].strip("'\"")
    try:
        name = _flash_name("" if path == "." else path)
        if "-t" in words:
            await _receive(process, devices, device, name)
        else:
            await _send(process, devices, device, name)
    except ValueError as error:
        process.stdout.write(f"\x01scp: {error}\n".encode())
        return 1
    return 0


def _flash_name(path: str) -> str:
    try:
        where = location(path if ":" in path else FLASH + path)
    except ValueError:
        where = ""
    if not where.startswith(FLASH):
        raise ValueError(f"{path!r} is not a file in flash")
    return where.removeprefix(FLASH)


async def _receive(
    process: asyncssh.SSHServerProcess[bytes], devices: Devices, device: str, name: str
) -> None:
    process.stdout.write(_OK)
    while line := await process.stdin.readline():
        if not line.startswith(b"T"):
            header = re.fullmatch(rb"C\d{4} (\d{1,12}) (.+)\n", line)
            if not header or int(header[1]) > _MOST_BYTES:
                raise ValueError(f"only a plain file of up to {_MOST_BYTES} bytes can be copied")
            target = name or _flash_name(header[2].decode(errors="replace"))
            process.stdout.write(_OK)
            content = await process.stdin.readexactly(int(header[1]) + 1)
            await asyncio.to_thread(devices.put_file, device, target, content[:-1])
        process.stdout.write(_OK)


async def _send(process: asyncssh.SSHServerProcess[bytes], devices: Devices, device: str, name: str) -> None:
    await process.stdin.readexactly(1)
    if (content := await asyncio.to_thread(devices.get_file, device, name)) is None:
        raise ValueError(f"{name}: No such file or directory")
    for part in (f"C0644 {len(content)} {name}\n".encode(), content + _OK):
        process.stdout.write(part)
        await process.stdin.readexactly(1)
