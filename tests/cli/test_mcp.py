import asyncio
import json
import os
import subprocess

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, started, task
from tests.support import COMMAND


async def solve(server):
    async with Client(server) as client:
        await client.call_tool("update_config", {"device": "R1", "commands": [ROUTE]})
        await client.call_tool("submit", {"reasoning": "A static route to R2's loopback.", "success": True})


async def solve_over_http(ready):
    headers = {"Authorization": f"Bearer {ready['token']}"}
    async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
        await solve(streamable_http_client(ready["url"], http_client=http))


def test_the_official_client_solves_a_task_over_each_transport_into_one_run(tmp_path):
    (tmp_path / "task.json").write_text(json.dumps(task()))
    arguments = ["mcp", str(tmp_path / "task.json"), "--out", str(tmp_path / "run"), "--agent", "desktop"]

    asyncio.run(solve(StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ))))
    with started(*arguments, "--http", 0, scratch=tmp_path / "tmp", stdout=subprocess.PIPE) as server:
        asyncio.run(solve_over_http(json.loads(server.stdout.readline())))
        assert server.wait(120) == 0

    trials = open_run(tmp_path / "run").results.trials
    assert [(t.agent, t.repeat, t.solved, t.stop_reason) for t in trials] == [
        ("desktop", 0, True, "submitted"),
        ("desktop", 1, True, "submitted"),
    ]
    assert all(trial.scores.reasoning > 0.5 for trial in trials)
    assert (tmp_path / "run/report.html").exists()


def test_a_client_that_only_lists_the_tools_records_nothing(tmp_path):
    (tmp_path / "task.json").write_text(json.dumps(task()))
    arguments = ["mcp", "task.json", "--seconds", "60"]

    async def look():
        server = StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ), cwd=tmp_path)
        async with Client(server) as client:
            return (await client.list_tools()).tools

    assert "submit" in [tool.name for tool in asyncio.run(look())]
    assert [path.name for path in tmp_path.iterdir()] == ["task.json"]
