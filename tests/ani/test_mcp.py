import json
import os
import re

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from orchestrator.ani.limits import MAX_REQUEST_BYTES
from orchestrator.ani.mcp import serve_http
from orchestrator.ani.operations import find
from orchestrator.errors import InputError
from tests.ani.support import ROUTE
from tests.labs import need_lab
from tests.support import COMMAND, ROOT, shared


async def solve(server, commands):
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) == 9
        assert all(tool.input_schema == find(tool.name).schema for tool in tools)
        assert "R1" in (await client.call_tool("get_task", {})).structured_content["intents"][0]
        for name, arguments in [
            ("update_config", {"device": "R1", "commands": "not a list"}),
            ("execute_validation", {"device": "R1", "command": "reload"}),
            ("run-testcases", {}),
        ]:
            assert (await client.call_tool(name, arguments)).is_error
        await client.call_tool("update_config", {"device": "R1", "commands": commands})
        ping = await client.call_tool("execute_validation", {"device": "R1", "command": "ping 192.0.2.2"})
        assert "Success rate is 100" in json.loads(ping.content[0].text)["output"]
        assert not (await client.call_tool("submit", {"reasoning": "It was cut off."})).is_error


def test_the_official_client_solves_a_task_over_http(bench):
    ani = bench.ani()
    with serve_http(ani) as http:
        client = httpx2.AsyncClient(headers={"Authorization": f"Bearer {http.token}"}, timeout=300)
        anyio.run(solve, streamable_http_client(http.url, http_client=client), [ROUTE])
    assert (ani.stop_reason, ani.calls, {entry.via for entry in bench.transcript}) == (
        "submitted",
        7,
        {"mcp"},
    )
    assert bench.solved()


def test_the_official_client_solves_a_task_over_stdio_and_leaves_a_scored_run(tmp_path):
    need_lab()
    arguments = ["mcp", str(ROOT / "examples/task.yaml"), "--out", str(tmp_path / "run")]
    server = StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ))
    anyio.run(solve, server, ["interface Gi0/0", "no shutdown"])
    [trial] = json.loads((tmp_path / "run/results.json").read_text())["trials"]
    assert (trial["solved"], trial["stop_reason"]) == (True, "submitted")


def test_http_refuses_strangers_and_serves_on(bench):
    ani = bench.ani()
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_topology"}}
    with serve_http(ani) as http, httpx2.Client(timeout=300, trust_env=False) as client:
        assert http.url.startswith("http://127.0.0.1:")
        good = {"authorization": f"Bearer {http.token}", "accept": "application/json, text/event-stream"}

        def status(body=request, **headers):
            return client.post(http.url, json=body, headers=good | headers).status_code

        assert status(authorization="") == status(authorization="Bearer wrong") == 401
        assert status(origin="http://elsewhere.invalid") == 403
        assert status("x" * (MAX_REQUEST_BYTES + 1)) == 413
        assert status([]) == 400
        assert ani.calls == 0
        assert status() == 200
        with (
            pytest.raises(InputError, match="cannot listen on port"),
            serve_http(ani, httpx2.URL(http.url).port),
        ):
            pass


def test_the_schemas_are_the_drafts():
    draft = shared("spec/draft-cui-nmrg-llm-benchmark-02.txt").read_text()
    text = " ".join(re.sub(r"^(Cui, et al\.|Internet-Draft).*", "", draft, flags=re.MULTILINE).split())
    starts = re.finditer(r'\{ "name": "\w+", "description"', text)
    tools = [json.JSONDecoder().raw_decode(text, start.start())[0] for start in starts]
    assert len(tools) == 6
    for tool in tools:
        assert (find(tool["name"]).tool, find(tool["name"]).schema) == (tool["name"], tool["inputSchema"])
