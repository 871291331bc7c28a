"""What providers really answer, replayed on loopback. The bodies follow their docs and issue threads."""

import json

import pytest

from orchestrator.agents.models import chat, gateway, responses
from orchestrator.agents.specs import ModelSpec
from orchestrator.errors import EndpointError
from tests.agents.endpoint import APIS, Endpoint, Events, Raw, Say, tool
from tests.agents.support import FIX, RATIONALE, SUBMIT, run
from tests.ani.support import ROUTE

LOOK = tool("get_topology")
ARGUMENTS = json.dumps({"device": "R1", "commands": [ROUTE]})


def error(status, message, **more):
    return Raw(status, json.dumps({"error": {"message": message, **more}}))


def chunks(*deltas, finish="stop"):
    pieces = [{"index": 0, "delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": finish}]
    return Events([*({"choices": [piece]} for piece in pieces), "[DONE]"])


def react(bench, endpoint, api="openai", **keys):
    return run(bench, "react", model=endpoint.model(api, **keys))


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each wait before a retry, which take none."""
    asked = []
    monkeypatch.setattr(gateway.Gateway, "_sleep", lambda _, seconds: asked.append(seconds))
    return asked


def test_openai_itself_is_asked_by_responses_and_any_other_server_by_chat():
    assert ModelSpec(name="m").api == "responses"
    assert ModelSpec(name="m", base_url="http://127.0.0.1:9/v1").api == "chat"
    assert ModelSpec(name="m", provider="anthropic").api == "messages"
    with pytest.raises(ValueError, match="write messages"):
        ModelSpec(name="m", provider="anthropic", api="chat")


def test_openai_refuses_tools_with_reasoning_on_chat(bench):
    refusal = error(400, "Function tools with reasoning_effort are not supported. Use /v1/responses.")
    with Endpoint(refusal) as endpoint, pytest.raises(EndpointError, match="`api: responses`"):
        react(bench, endpoint)


def test_openais_reasoning_items_are_carried_between_turns(bench):
    with Endpoint(Say(reasoning="Hm.", calls=FIX.calls), SUBMIT) as endpoint:
        react(bench, endpoint, "responses")
    first = endpoint.requests[0].body
    assert (first["store"], first["include"]) == (False, ["reasoning.encrypted_content"])
    assert {each["strict"] for each in first["tools"]} == {False}
    _, thought, call, result = endpoint.history(1)
    assert (thought["id"], thought["encrypted_content"], call["id"]) == ("rs_0", "sealed", "fc_0_0")
    assert result["call_id"] == call["call_id"]
    assert bench.solved()


def test_openai_gets_params_under_the_names_of_its_api():
    model = ModelSpec(name="m", params={"max_tokens": 9, "reasoning_effort": "high"})
    assert responses.settings(model, {}) == {"max_output_tokens": 9, "reasoning": {"effort": "high"}}
    assert chat.settings(model, {}) == {"max_completion_tokens": 9, "reasoning_effort": "high"}


@pytest.mark.parametrize("api", APIS)
def test_no_reply_is_capped_below_what_the_model_allows(bench, api):
    with Endpoint(SUBMIT) as endpoint:
        react(bench, endpoint, api)
    caps = {name: value for name, value in endpoint.requests[0].body.items() if name.startswith("max_")}
    assert caps == ({"max_tokens": 128_000} if api == "anthropic" else {})


def test_a_claude_that_allows_less_gets_what_it_allows(bench):
    def capped(step):
        def answer(request):
            asked = request.body["max_tokens"]
            said = f"max_tokens: {asked} > 64000, which is the maximum allowed number of output tokens"
            return step if asked <= 64_000 else error(400, said)

        return answer

    with Endpoint(capped(FIX), capped(FIX), capped(SUBMIT)) as endpoint:
        assert react(bench, endpoint, "anthropic").stop_reason == "submitted"
    assert [each.body["max_tokens"] for each in endpoint.requests] == [128_000, 64_000, 64_000]


@pytest.mark.parametrize(
    ("api", "params", "said", "cure"),
    [
        (
            "anthropic",
            {"temperature": 0},
            "`temperature` is deprecated for this model.",
            "remove temperature",
        ),
        (
            "openai",
            {"max_tokens": 9000},
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            "write max_completion_tokens",
        ),
        ("anthropic", {}, "Your credit balance is too low to access the API.", "add credit"),
        ("openai", {}, "Your organization must be verified to stream this model.", "`stream: false`"),
    ],
)
def test_a_refused_setting_is_an_error_with_its_cure(bench, api, params, said, cure):
    with Endpoint(error(400, said)) as endpoint, pytest.raises(EndpointError, match=cure):
        react(bench, endpoint, api, params=params)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("api", "field", "refusal"),
    [
        ("openai", "stream_options", Raw(422, '{"detail": [{"loc": ["body", "stream_options"]}]}')),
        ("anthropic", "cache_control", error(400, "cache_control: Extra inputs are not permitted")),
        ("responses", "include", error(400, "Encrypted content is not supported.", param="include")),
    ],
)
def test_a_field_of_ours_that_a_server_refuses_is_left_out(bench, api, field, refusal):
    with Endpoint(refusal, FIX, SUBMIT) as endpoint:
        assert react(bench, endpoint, api).stop_reason == "submitted"
    assert [field in each.body for each in endpoint.requests] == [True, False, False]


def test_our_own_fields_can_be_turned_off(bench):
    with Endpoint(SUBMIT) as endpoint:
        outcome = react(bench, endpoint, "anthropic", params={"cache_control": None}, stream=False)
    assert "cache_control" not in endpoint.requests[0].body
    assert (endpoint.requests[0].body["stream"], outcome.stop_reason) == (False, "submitted")


@pytest.mark.parametrize("kind", ["react", "single-turn"])
def test_claude_is_asked_for_no_reasoning_and_its_refusal_is_explained(bench, kind):
    details = {"type": "refusal", "category": "cyber", "explanation": "It could do harm."}
    with Endpoint(Say(calls=FIX.calls, finish=("", "refusal"), details=details)) as endpoint:
        outcome = run(bench, kind, model=endpoint.model("anthropic"))
    assert (outcome.stop_reason, outcome.detail, outcome.calls) == ("refusal", "cyber: It could do harm.", 0)
    asked = json.dumps(endpoint.requests[0].body).lower()
    assert "rationale" in asked
    assert "reasoning" not in asked


def test_claudes_empty_thinking_goes_back_and_its_rationale_is_required(bench):
    with Endpoint(Say(calls=FIX.calls, hidden_thinking=True), SUBMIT) as endpoint:
        outcome = react(bench, endpoint, "anthropic")
    assert endpoint.history(1)[1]["content"][0] == {"type": "thinking", "thinking": "", "signature": "signed"}
    assert endpoint.requests[0].body["tools"][-1]["input_schema"]["required"] == ["rationale", "success"]
    assert outcome.reasoning == RATIONALE


def test_anthropic_is_asked_to_cache(bench):
    with Endpoint(FIX, SUBMIT) as endpoint:
        react(bench, endpoint, "anthropic")
    assert [each.body["cache_control"] for each in endpoint.requests] == [{"type": "ephemeral"}] * 2


CACHE = {"cached_tokens": 600, "cache_write_tokens": 300}


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(
    ("api", "usage"),
    [
        (
            "anthropic",
            {"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300}
            | {"output_tokens": 50, "output_tokens_details": {"thinking_tokens": 40}},
        ),
        (
            "responses",
            {"input_tokens": 1000, "input_tokens_details": CACHE}
            | {"output_tokens": 50, "output_tokens_details": {"reasoning_tokens": 40}},
        ),
        (
            "openai",
            {"prompt_tokens": 1000, "prompt_tokens_details": CACHE, "total_tokens": 1050}
            | {"completion_tokens": 50, "completion_tokens_details": {"reasoning_tokens": 40}},
        ),
        # Gemini and Grok.
        (
            "openai",
            {
                "prompt_tokens": 1000,
                "prompt_tokens_details": CACHE,
                "completion_tokens": 10,
                "total_tokens": 1050,
            },
        ),
    ],
)
def test_cached_and_thinking_tokens_are_recorded_and_priced(bench, api, usage, stream):
    prices = {"prompt": 10, "cached": 1, "cache_write": 20, "completion": 100}
    with Endpoint(Say(calls=SUBMIT.calls, usage=usage)) as endpoint:
        used = react(bench, endpoint, api, prices=prices, stream=stream)
    assert (used.prompt_tokens, used.cached_tokens, used.cache_write_tokens) == (1000, 600, 300)
    assert (used.completion_tokens, used.thinking_tokens) == (50, 40)
    assert used.cost == pytest.approx((1000 + 600 + 6000 + 5000) / 1e6)


def test_geminis_malformed_call_is_a_broken_call(bench):
    with Endpoint(chunks(finish="function_call_filter: MALFORMED_FUNCTION_CALL"), FIX, SUBMIT) as endpoint:
        outcome = react(bench, endpoint)
    assert "not a valid JSON object" in endpoint.sent(1)
    assert (outcome.stop_reason, outcome.calls) == ("submitted", 3)


@pytest.mark.parametrize(
    "marks",
    [
        ({"id": "a"}, {}, {"id": "b"}),
        ({"id": ""}, {}, {"id": ""}),
        ({"index": 0, "id": "a"}, {"index": 0, "id": "a"}, {"index": 0, "id": "b"}),
        ({"index": 0, "id": "a"}, {"index": 0, "id": "b"}, {"index": 1, "id": "c"}),
        ({"index": 0}, {"index": 0}, {"index": 1}),
    ],
)
def test_streamed_calls_are_told_apart_and_keep_geminis_signature(bench, marks):
    signature = {"google": {"thought_signature": "signed"}}
    pieces = [
        {"function": {"name": "update_config", "arguments": ARGUMENTS[:9]}, "extra_content": signature},
        {"function": {"arguments": ARGUMENTS[9:]}},
        {"function": {"name": "get_topology", "arguments": "{}"}},
    ]
    deltas = [{"role": "assistant", "tool_calls": [a | b]} for a, b in zip(marks, pieces, strict=True)]
    with Endpoint(chunks(*deltas), SUBMIT) as endpoint:
        react(bench, endpoint)
    assert [entry.method for entry in bench.entries("call")] == ["update-cfg", "get-topology", "submit"]
    assert endpoint.history(1)[2]["tool_calls"][0]["extra_content"] == signature
    assert bench.solved()


def test_deepseek_gets_its_reasoning_back_even_when_empty(bench):
    call = {"index": 0, "id": "a", "function": {"name": "update_config", "arguments": ARGUMENTS}}
    first = chunks({"reasoning_content": ""}, {"reasoning_content": None, "tool_calls": [call]})
    with Endpoint(first, LOOK, SUBMIT) as endpoint:
        react(bench, endpoint)
    assert [each["reasoning_content"] for each in endpoint.history() if each["role"] == "assistant"] == [
        "",
        "",
    ]


def counted(step, tokens):
    return Say(step.text, step.calls, usage={"prompt_tokens": tokens, "completion_tokens": 10})


def test_ollamas_cut_prompt_is_an_error(bench):
    steps = [counted(LOOK, 3974), counted(FIX, 2051), SUBMIT]
    with Endpoint(*steps) as endpoint, pytest.raises(EndpointError, match=r"3974 to 2051.*OLLAMA_CONTEXT"):
        react(bench, endpoint)
    assert len(bench.entries("call")) == 1


def test_so_is_a_first_prompt_that_was_cut(bench, tmp_path):
    (tmp_path / "long.md").write_text("ip route 192.0.2.0 255.255.255.0 10.0.0.2\n" * 600)
    with Endpoint(counted(Say("No."), 2050)) as endpoint, pytest.raises(EndpointError, match="counted 2050"):
        run(bench, "single-turn", folder=tmp_path, model=endpoint.model(), prompts={"task": "long.md"})


def test_a_count_may_fall_a_little_or_when_thinking_is_dropped(bench):
    steps = [counted(LOOK, 4000), counted(Say(), 3950), counted(FIX, 2000), counted(SUBMIT, 2100)]
    with Endpoint(*steps) as endpoint:
        assert react(bench, endpoint).stop_reason == "submitted"


GROQ = error(413, "Request too large on tokens per minute (TPM): Limit 6000", code="rate_limit_exceeded")


@pytest.mark.parametrize("quota", [GROQ, error(429, "Too many requests")])
def test_a_quota_is_waited_out_for_minutes_and_is_never_a_score(bench, waits, quota):
    with Endpoint(quota) as endpoint, pytest.raises(EndpointError, match="max_concurrent"):
        react(bench, endpoint)
    assert 180 < sum(waits) < 240
    with Endpoint(*[quota] * 5, SUBMIT) as endpoint:
        assert react(bench, endpoint).stop_reason == "submitted"


def test_an_empty_account_is_not_waited_for(bench, waits):
    with (
        Endpoint(error(429, "No.", code="insufficient_quota")) as e,
        pytest.raises(EndpointError, match="credit"),
    ):
        react(bench, e)
    assert waits == []


def vllm(step, prompt):
    def answer(request):
        cap = request.body["max_tokens"]
        said = f"'max_tokens' or 'max_completion_tokens' is too large: {cap}. The context length is 16384"
        return step if prompt + cap <= 16_384 else error(400, said)

    return answer


def test_a_cap_beyond_vllms_window_is_fitted_to_it(bench):
    with Endpoint(vllm(SUBMIT, 600)) as endpoint:
        assert react(bench, endpoint, params={"max_tokens": 32_000}).stop_reason == "submitted"
    assert endpoint.requests[-1].body["max_tokens"] == 8000


def test_if_no_cap_fits_it_is_an_error_at_first_and_a_full_context_later(bench):
    with Endpoint(vllm(SUBMIT, 16_000)) as endpoint, pytest.raises(EndpointError, match="longer context"):
        react(bench, endpoint, params={"max_tokens": 4000})
    with Endpoint(FIX, vllm(SUBMIT, 16_000)) as endpoint:
        assert react(bench, endpoint, params={"max_tokens": 4000}).stop_reason == "context_limit"


def test_a_slow_reply_is_asked_for_once(bench):
    with Endpoint() as endpoint:
        dribble = chunks(*[{"content": "."}] * 30).events
        paced = [each for event in dribble for each in (lambda: endpoint.closing.wait(0.1), event)]
        endpoint.steps = [Events(paced)]
        outcome = run(bench, "single-turn", model=endpoint.model(timeout=2.5))
    assert (len(endpoint.requests), outcome.reasoning) == (1, "." * 30)


OPENROUTER = {"error": {"code": 400, "message": "This endpoint's maximum context length is 8192 tokens."}}
FAILED = {
    "status": "failed",
    "output": [],
    "error": {"code": "context_length_exceeded", "message": "Too long."},
}
BLOCKED = FAILED | {"error": {"code": "misalignment_policy_violation", "message": "Blocked."}}


@pytest.mark.parametrize(
    ("api", "step", "reason"),
    [
        ("openai", Raw(200, json.dumps(OPENROUTER)), "context_limit"),
        ("openai", Events([OPENROUTER]), "context_limit"),
        (
            "openai",
            Raw(200, json.dumps({"choices": [{"finish_reason": "error", **OPENROUTER}]})),
            "context_limit",
        ),
        ("responses", Events([{"type": "response.failed", "response": FAILED}]), "context_limit"),
        ("responses", Events([{"type": "response.failed", "response": BLOCKED}]), "refusal"),
        ("openai", error(400, "The response was filtered.", code="content_filter"), "refusal"),
    ],
)
def test_an_ending_that_comes_as_an_error_is_known(bench, api, step, reason):
    with Endpoint(step) as endpoint:
        assert react(bench, endpoint, api).stop_reason == reason
    assert len(endpoint.requests) == 1


def test_openais_commentary_is_no_closing_answer_and_goes_back_as_such(bench):
    content = [{"type": "output_text", "text": "Now I will check."}]
    said = {"type": "message", "role": "assistant", "phase": "commentary", "content": content}
    with Endpoint(FIX, Raw(200, json.dumps({"output": [said]})), SUBMIT) as endpoint:
        assert react(bench, endpoint, "responses").rounds == 3
    assert said in endpoint.history()


def test_deepseeks_lack_of_resources_is_retried(bench, waits):
    with Endpoint(chunks({"content": "I"}, finish="insufficient_system_resource"), SUBMIT) as endpoint:
        outcome = react(bench, endpoint)
    assert (outcome.stop_reason, outcome.rounds, len(waits)) == ("submitted", 1, 1)


def test_mistrals_thinking_parts_are_read_and_go_back(bench):
    def thinking(text):
        return {"type": "thinking", "thinking": [{"type": "text", "text": text}]}

    deltas = [{"content": each} for each in ("", [thinking("Let me")], [thinking(" see.")], "Now", " this.")]
    with Endpoint(chunks(*deltas), SUBMIT) as endpoint:
        react(bench, endpoint)
    assert (bench.entries("model")[0].reasoning, bench.entries("model")[0].text) == (
        "Let me see.",
        "Now this.",
    )
    assert endpoint.history(1)[2]["content"] == [
        thinking("Let me see."),
        {"type": "text", "text": "Now this."},
    ]
