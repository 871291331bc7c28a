"""The script's agent again, through the official MCP client."""

import asyncio
import os

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main():
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {os.environ['MCP_TOKEN']}"}, timeout=300)
    async with Client(streamable_http_client(os.environ["MCP_URL"], http_client=http)) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        for device in (await call("get_topology"))["topology"]["nodes"]:
            status = await call("check_device_status", device_ip=device, metrics=["interface"])
            for name, interface in status.get("interface", {}).items():
                if interface["status"] == "administratively down":
                    await call("update_config", device=device, commands=[f"interface {name}", "no shutdown"])
        await call("submit", reasoning="Bring up every interface that is shut down.")


asyncio.run(main())
