import json

import pytest
from click.testing import CliRunner

from orchestrator.cli import doctor
from tests.agents.endpoint import APIS, Endpoint, Raw, Say, tool
from tests.labs import need_lab

PING = tool("ping", device="R1")


def check(tmp_path, model, kinds=("react",), options=()):
    need_lab()
    agents = [{"name": kind, "kind": kind, "model": model} for kind in kinds]
    (tmp_path / "p.json").write_text(json.dumps({"tasks": ["*"], "agents": agents}))
    return CliRunner().invoke(doctor.command, [str(tmp_path / "p.json"), *options], catch_exceptions=False)


@pytest.mark.parametrize("api", APIS)
def test_each_model_gets_one_request_with_a_tool(tmp_path, api):
    with Endpoint(PING) as endpoint:
        result = check(tmp_path, endpoint.model(api), ["single-turn", "react"])
    assert (result.exit_code, [len(each.body["tools"]) for each in endpoint.requests]) == (0, [1])
    assert "The model scripted is ready" in result.output


@pytest.mark.parametrize(
    ("step", "cure"),
    [
        (Raw(401), "name a key in api_key_env"),
        (Raw(404), "check the model's name"),
        (Raw(400, "temperature is not supported"), "remove temperature"),
        (Raw(503), "check base_url"),
        (Say("I would ping it."), "turn on the server's tool calls"),
        (Say("I", finish=("length", "")), "raise max_tokens"),
    ],
)
def test_what_fails_has_its_cure(tmp_path, step, cure):
    with Endpoint(step) as endpoint:
        result = check(tmp_path, endpoint.model(params={"temperature": 0}))
    assert (result.exit_code, len(endpoint.requests)) == (1, 1)
    assert f"Cure: {cure}" in result.output


def test_a_missing_key_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("TEST_KEY", raising=False)
    result = check(tmp_path, {"name": "m", "api_key_env": "TEST_KEY"})
    assert (result.exit_code, "Cure: put the key in TEST_KEY" in result.output) == (1, True)


def test_a_model_that_needs_no_tools_is_offered_none(tmp_path):
    with Endpoint(Say("ready")) as endpoint:
        assert check(tmp_path, endpoint.model(), ["single-turn"]).exit_code == 0
    assert "tools" not in endpoint.requests[0].body


def test_models_can_be_left_alone(tmp_path):
    with Endpoint(PING) as endpoint:
        assert check(tmp_path, endpoint.model(), options=["--no-models"]).exit_code == 0
    assert endpoint.requests == []
