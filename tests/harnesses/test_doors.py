"""The same commands get the same score, whichever way they come."""

import asyncio
import json
import os

import gymnasium
import inspect_ai
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import netconfbench.gymnasium  # noqa: F401
from netconfbench.inspect import bench
from orchestrator import api
from orchestrator.cli.shell import command as shell
from orchestrator.results.stored import open_run
from tests.cli.test_serve import send, serving
from tests.harnesses.test_inspect import model
from tests.pipeline.support import ROUTE, filtered_task, run, scripted, task, write_pipeline
from tests.support import COMMAND

PARAMS = {"device": "R1", "commands": [ROUTE, "nonsense", "no ip route 198.51.100.0 255.255.255.0 Null0"]}


def test_every_door_gives_one_verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    unmet = {"name": "unmet", "device": "R1", "expected_result": {"prefix": "10.0.0.0/8"}}
    data = filtered_task() | {"testcases": [*task()["testcases"], unmet]}
    path, out = str(tmp_path / "task.json"), str(tmp_path / "outside")

    with serving(tmp_path, "--out", out, data=data) as server:
        send(tmp_path / "ani", {"method": "update-cfg", "params": PARAMS})
        send(tmp_path / "ani", {"method": "submit"})
        assert server.wait(120) == 0

    async def over_mcp():
        arguments = ["mcp", path, "--out", out]
        async with Client(
            StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ))
        ) as client:
            await client.call_tool("update_config", PARAMS)
            await client.call_tool("submit", {})

    asyncio.run(over_mcp())
    with api.open_lab(api.load_task(path), out=out) as lab:
        lab.call("update-cfg", **PARAMS)
    with gymnasium.make("NetConfBench-v0", tasks=path, out=out) as env:
        env.reset()
        env.step(json.dumps({"method": "update-cfg", "params": PARAMS}))
    mock = model(("update_config", PARAMS), "Done.")
    inspect_ai.eval(bench(path, out=out), model=mock, log_dir=str(tmp_path / "logs"), display="none")

    (tmp_path / "mine.py").write_text(f"def solve(episode): episode.call('update-cfg', **{PARAMS!r})")
    agents = [
        scripted("script", ("update-cfg", PARAMS)),
        {"name": "f", "kind": "python", "function": "mine:solve"},
    ]
    trials = run(write_pipeline(tmp_path, data, agents=agents), tmp_path / "run").trials
    trials += open_run(tmp_path / "outside").results.trials
    assert len(trials) == 7
    assert len({(trial.scores, trial.testcases, trial.guards, trial.invalid) for trial in trials}) == 1
    assert (trials[0].scores.testcase, trials[0].scores.safe) == (0.5, 0)

    typed = "\n".join(["configure terminal", *PARAMS["commands"], ":score\n"])
    assert "Testcase score 0.50, not solved" in CliRunner().invoke(shell, [path], input=typed).stdout
