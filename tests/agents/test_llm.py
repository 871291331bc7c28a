"""`make test-llm`: the model agents against a real model. It proves the wiring, and prints the scores."""

import json
import subprocess

import pytest

from tests.agents import llama
from tests.labs import need_lab
from tests.support import COMMAND, ROOT

pytestmark = pytest.mark.llm


def test_a_real_model_drives_each_agent(tmp_path, capsys):
    need_lab()
    with llama.serve(tmp_path) as url:
        params = {"temperature": 0, "seed": 0, "max_tokens": 80}
        model = {"name": "local", "base_url": url, "timeout": 1800, "params": params}
        # So small a model calls no tool unless the server makes it.
        calling = model | {"params": params | {"tool_choice": "required"}}
        pipeline = {
            "tasks": [str(ROOT / "examples/task.yaml")],
            "agents": [
                {"name": "single-turn", "kind": "single-turn", "model": model},
                {"name": "react", "kind": "react", "model": calling},
                {"name": "react-text", "kind": "react", "tools": "text", "model": model, "summariser": model},
            ],
            "limits": {"steps": 2, "seconds": 7200},
        }
        (tmp_path / "llm.json").write_text(json.dumps(pipeline))
        with capsys.disabled():
            command = [COMMAND, "run", tmp_path / "llm.json", "--out", tmp_path / "run", "--jobs", "1"]
            subprocess.run(command, check=True)
    trials = {
        trial["agent"]: trial for trial in json.loads((tmp_path / "run/results.json").read_text())["trials"]
    }
    for trial in trials.values():
        assert trial["status"] == "scored"
        assert trial["efficiency"]["completion_tokens"] > 0
        assert trial["model_version"]
    assert trials["single-turn"]["efficiency"]["rounds"] == 1
    assert trials["react"]["efficiency"]["rounds"] >= 2
    [transcript] = (tmp_path / "run").glob("trials/*/react/*/transcript.jsonl")
    assert any("result" in json.loads(line) for line in transcript.read_text().splitlines())
    assert trials["react-text"]["efficiency"]["rounds"] >= 2
