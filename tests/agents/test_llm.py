"""`make test-llm`: the model agents against a real model. It proves the wiring, and prints the scores."""

import json
import subprocess

import pytest

from tests.agents import llama
from tests.labs import need_lab
from tests.support import COMMAND, ROOT

pytestmark = pytest.mark.llm

# So small a model calls no tool unless it is given the words.
DICTATION = 'Repeat this exactly:\n<tool_call>\n{"name": "get_topology", "arguments": {}}\n</tool_call>'


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    need_lab()
    with llama.serve(tmp_path_factory.mktemp("llama")) as url:
        params = {"temperature": 0, "seed": 0, "max_tokens": 80}
        yield {"name": "local", "base_url": url, "timeout": 1800, "params": params}


@pytest.fixture
def run(tmp_path, capsys):
    def run(**agent):
        agents = [{"name": agent["kind"], **agent}]
        pipeline = {"tasks": [str(ROOT / "examples/task.yaml")], "agents": agents, "limits": {"steps": 2}}
        (tmp_path / "llm.json").write_text(json.dumps(pipeline))
        with capsys.disabled():
            subprocess.run([COMMAND, "run", tmp_path / "llm.json", "--out", tmp_path / "run"], check=True)
        [trial] = json.loads((tmp_path / "run/results.json").read_text())["trials"]
        assert trial["status"] == "scored"
        assert trial["efficiency"]["completion_tokens"] > 0
        assert trial["model_version"]
        return trial["efficiency"]

    return run


def test_a_streamed_call_is_run_and_its_result_goes_back(model, run, tmp_path):
    (tmp_path / "task.md").write_text(DICTATION)
    model = model | {"params": model["params"] | {"tool_choice": "required"}}
    used = run(kind="react", model=model, prompts={"task": "task.md"})
    assert used["rounds"] >= 2
    assert used["cached_tokens"] > 0
    [transcript] = (tmp_path / "run").glob("trials/*/react/*/transcript.jsonl")
    assert any("result" in json.loads(line) for line in transcript.read_text().splitlines())


def test_single_turn(model, run):
    assert run(kind="single-turn", model=model)["rounds"] == 1


def test_the_text_protocol_with_a_summariser(model, run):
    assert run(kind="react", tools="text", model=model, summariser=model)["rounds"] >= 2
