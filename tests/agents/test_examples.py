"""The examples of docs/agents.md, run as a user would run them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator.pipeline.model import load_pipeline
from tests.agents.endpoint import Endpoint, Say, tool
from tests.agents.support import FIX, SUBMIT, run
from tests.labs import need_lab
from tests.support import COMMAND, ROOT

COMMANDS = ["interface GigabitEthernet0/0", "no shutdown"]
CONTAINER_ANSWER = {"reasoning": "R1's end of the link is shut down.", "commands": {"R1": COMMANDS}}


def run_example(pipeline, tmp_path, endpoint=None):
    """The result of its one trial."""
    need_lab()
    environment = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment |= {"MODEL": "scripted", "MODEL_URL": endpoint.url} if endpoint else {}
    command = [COMMAND, "run", f"examples/{pipeline}", "--out", tmp_path / "run"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    [trial] = json.loads((tmp_path / "run/results.json").read_text())["trials"]
    return trial


def test_a_model(tmp_path):
    fix = tool("update_config", "The link is shut down.", device="R1", commands=COMMANDS)
    with Endpoint(fix, tool("submit")) as endpoint:
        trial = run_example("model.yaml", tmp_path, endpoint)
    assert (trial["solved"], trial["efficiency"]["cost"]) == (True, pytest.approx(0.0007))


@pytest.mark.parametrize("name", ["script", "python", "mcp"])
def test_a_program(tmp_path, name):
    trial = run_example(f"{name}/pipeline.yaml", tmp_path)
    assert (trial["solved"], trial["stop_reason"], trial["scores"]["command"]) == (True, "submitted", 1)


def test_the_pages_sdk_client_reaches_the_model(bench):
    [client] = re.findall(
        r"```python\n(transport = .*?)```", (ROOT / "docs/agents.md").read_text(), re.DOTALL
    )
    text = f"import os, httpx2, openai\n{client}"
    text += "reply = client.chat.completions.create(model='', messages=[dict(role='user', content='hi')])\n"
    text += "print(reply.choices[0].message.content)"
    with Endpoint(Say("hello")) as endpoint:
        outcome = run(bench, "command", command=[sys.executable, "-c", text], model=endpoint.model())
    assert (bench.logs, outcome.prompt_tokens) == ({"stdout": "hello\n"}, 100)


def test_each_providers_entry_solves_a_task_on_a_scripted_server(bench, monkeypatch):
    path = ROOT / "examples/providers.yaml"
    variables = re.findall(r"\$\{(\w+)", path.read_text())
    for variable in variables:
        monkeypatch.delenv(variable, raising=False)
    assert not any(agent.model.name for agent in load_pipeline(str(path)).pipeline.agents)
    for variable in variables:
        monkeypatch.setenv(variable, "scripted")
    for agent in load_pipeline(str(path)).pipeline.agents:
        with Endpoint(FIX, SUBMIT) as endpoint:
            model = agent.model.model_dump() | {"base_url": endpoint.url, "api_key_env": None}
            assert run(bench, "react", model=model).stop_reason == "submitted", agent.name
        assert bench.solved(), agent.name


def test_a_cap_on_cost_needs_prices(tmp_path):
    text = (ROOT / "examples/model.yaml").read_text().replace("./task.yaml", "routing/ospf-ring")
    (tmp_path / "p.yaml").write_text(re.sub(r".*prices.*\n", "", text))
    environment = os.environ | {"MODEL": "scripted", "MODEL_URL": "http://127.0.0.1:9/v1"}
    done = subprocess.run([COMMAND, "run", "p.yaml"], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, b"limits.cost needs its model's `prices`" in done.stderr) == (2, True)


def test_the_pages_show_the_files_as_they_are():
    page = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("agents", "models"))
    shown = re.findall(r"\(\.\./(examples/\S+)\):\n\n```\w*\n(.*?)```", page, re.DOTALL)
    assert len(shown) >= 5
    for path, text in shown:
        assert text == (ROOT / path).read_text(), path
