"""Leads loopback ports to an agent's Unix sockets. It runs in the network of that agent's container."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

MODEL_SOCKET = "model.sock"
MCP_SOCKET = "mcp.sock"
PORTS = {MODEL_SOCKET: 18080, MCP_SOCKET: 18081}
READY = "listening"


async def main(folder: Path) -> None:
    servers = [
        await asyncio.start_server(partial(_join, folder / name), "127.0.0.1", port)
        for name, port in PORTS.items()
    ]
    print(READY, flush=True)
    await asyncio.gather(*(server.serve_forever() for server in servers))


async def _join(path: Path, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        far_reader, far_writer = await asyncio.open_unix_connection(path)
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
    writer.close()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
