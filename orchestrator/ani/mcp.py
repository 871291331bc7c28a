"""The ANI as an MCP server, on stdio or streamable HTTP (section 6 of the draft)."""

import json
import os
import secrets
import select
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings

from orchestrator import __version__
from orchestrator.ani.http import guarded, listen, serving
from orchestrator.ani.limits import MAX_REQUEST_BYTES
from orchestrator.ani.operations import OPERATIONS
from orchestrator.ani.session import Ani
from orchestrator.rpc import sockets
from orchestrator.rpc.messages import RpcError

_INSTRUCTIONS = (
    "A live network of devices with a Cisco IOS command line. Call get_task for the intents, configure the "
    "devices to meet them, check the result, and call submit."
)
# Clients commonly give a tool call a minute.
_HOLD_SECONDS = 45
_LOCAL = ("127.0.0.1", "127.0.0.1:*", "localhost", "localhost:*")


@dataclass(frozen=True)
class Http:
    url: str
    token: str


@contextmanager
def serve_stdio(ani: Ani) -> Iterator[None]:
    """Serve from a thread. When the client leaves, the ANI stops.

    A client kills its server soon after it is done with it. So the reply to `submit` is held back until the
    block ends: score the trial and save it inside.
    """
    released = threading.Event()
    leaving = threading.Event()

    async def main() -> None:
        server = _server(ani, released)
        try:
            async with stdio_server(stdin=cast(Any, _requests(leaving))) as (read, write):
                await server.run(read, write, server.create_initialization_options())
        finally:
            ani.stop("interrupted")

    thread = threading.Thread(target=anyio.run, args=(main,), name="mcp", daemon=True)
    thread.start()
    try:
        yield
    finally:
        released.set()
        leaving.set()
        thread.join(10)


@contextmanager
def serve_http(ani: Ani, where: int | Path = 0, token: str | None = None) -> Iterator[Http]:
    """Serve on a loopback port (0: any free one) or a Unix socket, to those who have the token."""
    token = token or secrets.token_urlsafe(24)
    security = TransportSecuritySettings(
        allowed_hosts=list(_LOCAL), allowed_origins=[f"http://{host}" for host in _LOCAL]
    )
    app = _server(ani).streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        transport_security=security,
    )
    if isinstance(where, Path):
        listener, host = sockets.listen(where, 0o666), "localhost"
    else:
        listener = listen(where)
        host = f"127.0.0.1:{listener.getsockname()[1]}"
    with serving(guarded(app, token), listener):
        yield Http(f"http://{host}/mcp", token)


def _server(ani: Ani, released: threading.Event | None = None) -> Server[Any]:
    tools = [
        types.Tool(
            name=operation.tool,
            description=operation.description,
            input_schema=operation.schema,
            annotations=types.ToolAnnotations(read_only_hint=operation.read_only, open_world_hint=False),
        )
        for operation in OPERATIONS
    ]

    def call(params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result, failed = ani.call(params.name, params.arguments or {}, via="mcp"), False
        except RpcError as error:
            result, failed = {"error": error.to_json()}, True
        if released and ani.finished.is_set():
            released.wait(_HOLD_SECONDS)
        text = types.TextContent(type="text", text=json.dumps(result))
        return types.CallToolResult(content=[text], structured_content=result, is_error=failed)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(call, params, abandon_on_cancel=True)

    return Server(
        "netconfbench",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _requests(leaving: threading.Event) -> AsyncIterator[str]:
    """Lines of stdin. Unlike the SDK's reader, this one caps a line's length and can be ended."""
    pending = b""
    while chunk := await anyio.to_thread.run_sync(_read, leaving):
        *lines, pending = (pending + chunk).split(b"\n")
        pending = pending[: MAX_REQUEST_BYTES + 1]
        for line in filter(bytes.strip, lines):
            # Cut short, a line is no JSON, and the SDK says so.
            yield line[:MAX_REQUEST_BYTES].decode(errors="replace")


def _read(leaving: threading.Event) -> bytes:
    while True:
        # After we are told to leave, one more quiet spell lets the last reply out.
        last = leaving.is_set()
        if select.select([0], [], [], 1 if last else 0.2)[0]:
            return os.read(0, 1 << 16)
        if last:
            return b""
