import json

import pytest

from tests.agents.endpoint import APIS, VERSION, Endpoint, Raw, Say, tool
from tests.agents.support import FIX, RATIONALE, SUBMIT, run
from tests.ani.support import MARKER, ROUTE

each_api = pytest.mark.parametrize("provider", APIS)
LOOK = tool("get_topology")


def action(name, **arguments):
    return f"```action\n{json.dumps({'tool': name, 'arguments': arguments})}\n```"


@each_api
def test_it_solves_a_task_and_corrects_a_rejected_command(bench, provider):
    with Endpoint(
        Say("First look.", [("get_topology", {}), ("get_running_config", {"device": "R2"})]),
        tool("update_config", "Add a route.", device="R1", commands=["ip route 192.0.2.2/32 10.0.0.2"]),
        FIX,
        tool("execute_validation", device="R1", command="ping 192.0.2.2"),
        SUBMIT,
    ) as endpoint:
        prices = {"prompt": 2, "cached": 2, "completion": 10}
        model = endpoint.model(provider, params={"temperature": 0}, prices=prices)
        outcome = run(bench, "react", model=model)
    assert bench.solved()
    assert "Invalid input" in endpoint.sent(2)
    assert "Success rate is 100" in endpoint.sent(4)
    assert MARKER not in json.dumps([request.body for request in endpoint.requests])
    assert (endpoint.requests[0].body["model"], endpoint.requests[0].body["temperature"]) == ("scripted", 0)
    assert (outcome.stop_reason, outcome.claimed_success, outcome.model_version) == (
        "submitted",
        True,
        VERSION,
    )
    assert (outcome.rounds, outcome.calls, outcome.prompt_tokens, outcome.completion_tokens) == (
        5,
        6,
        500,
        50,
    )
    assert outcome.cost == pytest.approx(0.0015)
    assert (outcome.reasoning, outcome.reasoning_source) == (RATIONALE, "submitted")
    assert [entry.kind for entry in bench.transcript[:5]] == ["prompt", "prompt", "model", "call", "call"]


@each_api
def test_the_text_protocol_needs_no_tool_calls(bench, provider):
    with Endpoint(
        Say('Try.\n```action\n{"tool": "update_config", "arguments": {"device":"R1",\n```'),
        Say(f"Again.\n{action('update_config', device='R1', commands=[ROUTE])}\nResult: imagined"),
        Say(action("submit", reasoning="Why.")),
    ) as endpoint:
        outcome = run(bench, "react", model=endpoint.model(provider), tools="text")
    assert bench.solved()
    assert "tools" not in endpoint.requests[0].body
    assert "not a valid JSON object" in endpoint.sent(1)
    assert (outcome.stop_reason, outcome.calls, outcome.reasoning) == ("submitted", 3, "Why.")


@each_api
@pytest.mark.parametrize(
    ("call", "told"),
    [
        (("update_config", '{"device":"R1",'), "not a valid JSON object"),
        (("get_topology", "[1]"), "not a valid JSON object"),
        (("format disk!", {}), "there is no tool"),
        (("update_config", {"device": "R1"}), "'commands' is a required property"),
    ],
)
def test_a_bad_call_is_answered_and_charged(bench, provider, call, told):
    with Endpoint(Say(calls=[call]), FIX, SUBMIT) as endpoint:
        outcome = run(bench, "react", model=endpoint.model(provider))
    assert told in endpoint.sent(1)
    assert (outcome.stop_reason, outcome.calls) == ("submitted", 3)


def test_a_call_that_the_server_cannot_parse_is_the_models_mistake(bench):
    error = {"code": 500, "message": 'Failed to parse input at pos 22: <tool_call>{"name": "NAME"}'}
    with Endpoint(Raw(500, json.dumps({"error": error})), FIX, SUBMIT) as endpoint:
        outcome = run(bench, "react", model=endpoint.model(retries=0))
    assert "not a valid JSON object" in endpoint.sent(1)
    assert (outcome.stop_reason, outcome.calls, outcome.rounds) == ("submitted", 3, 3)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_reasoning_alone_is_kept_sent_back_and_nudged(bench, provider):
    with Endpoint(Say(reasoning="Let me think."), FIX, SUBMIT) as endpoint:
        run(bench, "react", model=endpoint.model(provider))
    thought, nudge = endpoint.requests[1].body["messages"][-2:]
    if provider == "openai":
        assert thought["reasoning_content"] == "Let me think."
    else:
        assert thought["content"][0] == {
            "type": "thinking",
            "thinking": "Let me think.",
            "signature": "signed",
        }
    assert "no tool call" in nudge["content"]
    assert bench.entries("model")[0].reasoning == "Let me think."
    assert bench.solved()


OVERFLOWS = [
    "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens",
    "the request exceeds the available context size, try increasing it",
    "prompt is too long: 210000 tokens > 200000 maximum",
]


@each_api
@pytest.mark.parametrize(
    ("step", "limits", "reason", "rounds"),
    [
        (Say(), {}, "no_action", 4),
        (Say("The route is in place."), {}, "submitted", 2),
        (Say("Now I", finish=("length", "max_tokens")), {}, "output_limit", 4),
        (Say(reasoning="Hm."), {}, "no_action", 4),
        (Say(finish=("content_filter", "refusal")), {}, "refusal", 2),
        (LOOK, {"steps": 3}, "step_limit", 4),
        (Say(calls=[("x", "{")]), {"steps": 3}, "step_limit", 4),
        (LOOK, {"tokens": 300}, "token_limit", 3),
        *((Raw(400, json.dumps({"error": {"message": text}})), {}, "context_limit", 1) for text in OVERFLOWS),
    ],
)
def test_it_stops_for_a_stated_reason_and_its_work_stands(bench, provider, step, limits, reason, rounds):
    with Endpoint(FIX, step) as endpoint:
        outcome = run(bench, "react", limits, model=endpoint.model(provider))
    assert (outcome.stop_reason, outcome.rounds) == (reason, rounds)
    assert ROUTE in bench.lab.running_config("R1")


def test_thoughts_in_think_tags_are_reasoning_and_no_answer(bench):
    with Endpoint(FIX, Say("<think>Is that all?</think>"), SUBMIT) as endpoint:
        outcome = run(bench, "react", model=endpoint.model())
    assert outcome.claimed_success
    assert bench.entries("model")[1].reasoning == "Is that all?"


@each_api
def test_a_summariser_condenses_and_is_counted_apart(bench, provider):
    with Endpoint(FIX, SUBMIT) as endpoint, Endpoint(Say("One static route.")) as auxiliary:
        outcome = run(bench, "react", model=endpoint.model(), summariser=auxiliary.model(provider))
    assert (outcome.reasoning, outcome.reasoning_source) == ("One static route.", "summarised")
    assert (outcome.rounds, outcome.prompt_tokens, outcome.summariser_prompt_tokens) == (2, 200, 100)
    assert "R1 needs a route through R2." in auxiliary.sent()
    assert ROUTE in auxiliary.sent()
    assert MARKER not in auxiliary.sent()


def test_a_failed_summariser_costs_no_trial(bench):
    with Endpoint(FIX, SUBMIT) as endpoint, Endpoint(Raw(503)) as auxiliary:
        outcome = run(bench, "react", model=endpoint.model(), summariser=auxiliary.model(retries=0))
    assert (outcome.stop_reason, outcome.reasoning) == ("submitted", RATIONALE)
    assert "summariser failed" in outcome.detail


def test_it_searches_our_manual_free_of_steps_but_not_for_ever(bench):
    with Endpoint(tool("search_manual", query="static route")) as endpoint:
        outcome = run(bench, "react", {"steps": 1}, model=endpoint.model(), knowledge=True)
    assert "ip route" in endpoint.requests[1].body["messages"][-1]["content"]
    assert (outcome.stop_reason, outcome.calls) == ("step_limit", 0)


def test_a_pipeline_replaces_a_prompt(bench, tmp_path):
    (tmp_path / "mine.md").write_text("Be quick on {{ hints.model }}.")
    with Endpoint(SUBMIT) as endpoint:
        run(bench, "react", folder=tmp_path, model=endpoint.model(), prompts={"react": "mine.md"})
    assert endpoint.requests[0].body["messages"][0] == {"role": "system", "content": "Be quick on IOSv."}


@each_api
@pytest.mark.parametrize("tools", ["native", "text"])
def test_no_call_of_a_cut_off_reply_is_run(bench, provider, tools):
    arguments = {"device": "R1", "commands": [ROUTE]}
    cut = ("length", "max_tokens")
    native = Say(calls=[("update_config", arguments), ("update_config", '{"device": "R')], finish=cut)
    with Endpoint(
        native if tools == "native" else Say(action("update_config", **arguments), finish=cut)
    ) as e:
        outcome = run(bench, "react", model=e.model(provider), tools=tools)
    assert (outcome.stop_reason, outcome.calls, outcome.rounds) == ("output_limit", 0, 3)
    assert "cut off" in e.sent(1)


@each_api
def test_a_cap_on_cost_ends_the_trial(bench, provider):
    with Endpoint(FIX, LOOK) as endpoint:
        model = endpoint.model(provider, prices={"prompt": 0, "completion": 100_000})
        outcome = run(bench, "react", {"cost": 2.5}, model=model)
    assert (outcome.stop_reason, outcome.rounds, outcome.cost) == ("cost_limit", 3, 3)


def test_it_is_told_its_budget_and_only_the_large_gaps(bench):
    with Endpoint(SUBMIT) as endpoint:
        model = endpoint.model(prices={"prompt": 1, "completion": 1})
        run(bench, "react", {"steps": 7, "tokens": 5000, "seconds": 90, "cost": 0.5}, model=model)
    task = endpoint.history(0)[1]["content"]
    for told in ("7 tool calls", "5000 tokens", "90 seconds", "cost of 0.5"):
        assert told in task
    [gaps] = [line for line in task.splitlines() if line.startswith("Unsupported features")]
    assert "EIGRP" in gaps
    assert len(gaps) < 200


@pytest.mark.parametrize("claim", [True, False])
@pytest.mark.parametrize("style", ["single-turn", "submit", "plain answer"])
def test_each_style_gives_the_same_rationale_and_claim(bench, style, claim):
    line = f"**Success:** {'yes' if claim else 'no'}"
    steps = {
        "single-turn": [Say(f"{RATIONALE}\n```config R1\n{ROUTE}\n```\n{line}", reasoning="Private.")],
        "submit": [
            tool("get_topology", "First I look."),
            FIX,
            tool("submit", rationale=RATIONALE, success=claim),
        ],
        "plain answer": [FIX, Say(f"{RATIONALE}\n{line}", reasoning="Private.")],
    }
    with Endpoint(*steps[style]) as endpoint:
        outcome = run(bench, style if style == "single-turn" else "react", model=endpoint.model())
    assert (outcome.stop_reason, outcome.reasoning, outcome.claimed_success) == (
        "submitted",
        RATIONALE,
        claim,
    )
