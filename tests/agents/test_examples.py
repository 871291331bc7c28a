"""The examples of docs/agents.md, run as a user would run them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents.endpoint import Endpoint, Say, tool
from tests.agents.support import run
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


@pytest.mark.parametrize("name", ["script", "mcp"])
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


def test_the_page_shows_the_files_as_they_are():
    page = (ROOT / "docs/agents.md").read_text()
    shown = re.findall(r"\(\.\./(examples/\S+)\):\n\n```\w*\n(.*?)```", page, re.DOTALL)
    assert len(shown) >= 5
    for path, text in shown:
        assert text == (ROOT / path).read_text(), path
