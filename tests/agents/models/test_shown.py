"""From what a model was sent to the exported trajectory."""

import json

import atif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.agents.models import shown
from orchestrator.results.exports import trajectories
from orchestrator.results.model import Artefacts, Entry
from tests.agents.endpoint import APIS, Endpoint, Say
from tests.agents.support import FIX, SUBMIT, run
from tests.results.sample import store, trial

LOOK = Say("First look.", [("get_topology", {}), ("format disk", "{")], reasoning="What is there?")


def exported(path, transcript):
    found = trajectories.collect(store(path, [(trial(), Artefacts(transcript=transcript))]), {})
    (document,) = trajectories.atif(found).values()
    lines = [json.loads(line) for line in trajectories.chat(found).splitlines()]
    return lines, atif.Trajectory.model_validate_json(document)


@pytest.mark.parametrize("keys", [{}, {"tools": "text"}])
def test_a_chat_line_is_the_last_request_and_its_reply(bench, tmp_path, keys):
    with Endpoint(LOOK, Say("Hm."), FIX, SUBMIT) as endpoint:
        run(bench, "react", model=endpoint.model(), **keys)
    (line,), _ = exported(tmp_path, bench.transcript)
    last = endpoint.requests[-1].body
    sent = [
        {name: value for name, value in m.items() if value or name == "content"} for m in last["messages"]
    ]
    assert (line["verbatim"], line["tools"], line["messages"][:-1]) == (True, last.get("tools", []), sent)
    assert line["messages"][-1]["role"] == "assistant"


@pytest.mark.parametrize("provider", APIS)
def test_every_api_gives_the_same_conversation_with_its_own_ids(bench, tmp_path, provider):
    with Endpoint(LOOK, FIX, SUBMIT) as endpoint:
        run(bench, "react", model=endpoint.model(provider))
    (line,), document = exported(tmp_path, bench.transcript)
    messages = line["messages"]
    assert " ".join(m["role"] for m in messages) == "system user assistant tool tool assistant tool assistant"
    assert (messages[2]["content"], messages[2]["reasoning_content"]) == ("First look.", "What is there?")
    calls = [call for m in messages for call in m.get("tool_calls", [])]
    assert [call["id"] for call in calls[:3]] == [m["tool_call_id"] for m in messages if m["role"] == "tool"]
    for text in (calls[2]["id"], messages[3]["content"], messages[4]["content"]):
        assert json.dumps(text) in endpoint.sent()
    assert {call["function"]["name"] for call in calls[2:]} < {t["function"]["name"] for t in line["tools"]}

    fix = document.steps[3]
    assert (fix.tool_calls[0].arguments, fix.metrics.prompt_tokens) == (FIX.calls[0][1], 100)
    assert fix.observation.results[0].source_call_id == fix.tool_calls[0].tool_call_id
    assert (document.steps[-1].tool_calls[0].function_name, document.extra["reward"]) == ("submit", 1)


def replies(*histories):
    seen = shown.Shown()
    roles = ("user", "assistant")
    requests = (
        {"messages": [{"role": roles[n % 2], "content": t} for n, t in enumerate(h)]} for h in histories
    )
    return [Entry(kind="model", text=str(n), request=seen.add(each)) for n, each in enumerate(requests)]


def test_a_side_request_is_a_conversation_of_its_own_and_nothing_is_stored_twice(tmp_path):
    transcript = replies("a", "x", "a0b", "a0b")
    assert [len(entry.request.messages) for entry in transcript] == [1, 1, 2, 0]
    lines, document = exported(tmp_path, transcript)
    assert ["".join(m["content"] for m in line["messages"]) for line in lines] == ["a0b3", "x1"]
    assert [step.message for step in document.subagent_trajectories[0].steps] == ["x", "1"]


def test_a_namespace_gives_its_tools():
    function = {"name": "submit", "description": "Finish.", "parameters": {}}
    request = {"input": "Go.", "tools": [{"type": "namespace", "tools": [{"type": "function", **function}]}]}
    assert shown.Shown().add(request)["tools"] == [{"type": "function", "function": function}]


def test_a_flood_of_requests_is_cut(monkeypatch):
    monkeypatch.setattr(shown, "MOST_CHARACTERS", 10)
    assert [entry.request is None for entry in replies("a", "b")] == [False, True]


WORDS = st.sampled_from(
    [
        *("type", "role", "content", "text", "tool_calls", "function", "name", "arguments", "input", "id"),
        *("parameters", "tool", "assistant", "tool_use", "tool_result", "function_call", "reasoning"),
    ]
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=25,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.dictionaries(WORDS, ANYTHING), max_size=3), ANYTHING)
def test_no_request_of_a_program_breaks_the_record(history, rest):
    request = shown.Shown().add({"messages": history, "tools": rest, "system": rest})
    for message in Entry(kind="model", request=request).request.messages:
        assert isinstance(message["role"], str)
        assert isinstance(message["content"], str)
