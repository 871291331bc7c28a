"""Trajectories of trials whose requests to a model were not recorded."""

import json

import atif

from orchestrator.results.exports import trajectories
from orchestrator.results.model import Artefacts, Entry
from orchestrator.results.stored import open_run
from tests.pipeline.test_format1 import FOLDER
from tests.results.sample import store, trial, troubled


def documents(run):
    files = trajectories.atif(trajectories.collect(run, {}))
    return {name: atif.Trajectory.model_validate_json(text) for name, text in files.items()}


def test_a_run_of_the_first_release_is_rebuilt_and_says_so():
    found = documents(open_run(FOLDER / "run"))
    assert list(found) == ["task@reference.seed0-repeat0.json", "task@react.seed0-repeat0.json"]
    reference, react = found.values()
    assert reference.steps[0].message == "R1: reach R2's Loopback0 network."
    assert [step.source for step in react.steps] == ["system", "user", "agent", "agent", "agent"]
    assert "Invalid input" in react.steps[2].observation.results[0].content
    assert (react.extra["verbatim"], react.final_metrics.total_prompt_tokens) == (False, 300)


def test_an_outage_has_no_reward_and_an_error_no_trajectory(tmp_path):
    found = [each.extra for each in documents(store(tmp_path, troubled())).values()]
    rewards = {(each["agent"], each["task"], each["seed"]): each["reward"] for each in found}
    assert [rewards["weak", "security/edge-filter", seed] for seed in (0, 1)] == [0, 1]
    assert ("strong", "qos/voice", 1) not in rewards


def test_ssh_and_bad_calls_are_kept_and_a_summariser_is_not(tmp_path):
    transcript = [
        Entry(kind="call", via="ssh", method="ssh", params={"command": "shutdown"}, result={"output": ""}),
        Entry(kind="call", method="format", params=[1], error="no such method"),
        Entry(kind="model", role="summariser", text="It shut a port."),
    ]
    run = store(tmp_path, [(trial(), Artefacts(transcript=transcript))])
    line = json.loads(trajectories.chat(trajectories.collect(run, {})))
    assert [tool["function"]["name"] for tool in line["tools"]] == ["ssh"]
    assert line["messages"][-1]["content"] == '{"error": "no such method"}'
    (document,) = documents(run).values()
    assert document.steps[-1].tool_calls[0].extra == {"written": "[1]"}
