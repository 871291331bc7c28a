"""A program's model, reached by the providers' own clients with no settings of theirs."""

import json
import sys
import threading

import pytest

from orchestrator.agents.outside import proxy
from orchestrator.agents.outside.confining import confined
from orchestrator.errors import EndpointError
from tests.agents import wire
from tests.agents.endpoint import Endpoint, Events, Raw, Say, tool
from tests.agents.outside.program import program
from tests.agents.support import KEY, run

CLIENTS = {
    "openai": """
        import openai
        chunks = openai.OpenAI().chat.completions.create(model="", messages=HELLO, stream=True)
        pieces = (chunk.choices[0].delta.content or "" for chunk in chunks)
    """,
    "responses": """
        import openai
        assert openai.OpenAI().responses.input_tokens.count(input=HELLO).input_tokens == 7
        events = openai.OpenAI().responses.create(input=HELLO, stream=True)
        pieces = (event.item.content[0].text for event in events if event.type == "response.output_item.done")
    """,
    "anthropic": """
        import anthropic
        messages = anthropic.Anthropic().messages
        assert messages.count_tokens(model="", messages=HELLO).input_tokens == 7
        pieces = messages.stream(model="", messages=HELLO, max_tokens=9).__enter__().text_stream
    """,
}
PATHS = dict(zip(CLIENTS, wire.FORMS, strict=True))


def command(bench, text, **keys):
    return run(bench, "command", command=program(text, sys.executable), **keys)


def client(api, then):
    return f"\n        HELLO = [dict(role='user', content='hello')]{CLIENTS[api]}\n        {then}"


@pytest.mark.parametrize("api", CLIENTS)
def test_a_stream_is_passed_on_as_it_arrives_and_counted(bench, monkeypatch, api):
    monkeypatch.setattr(proxy, "_PING_SECONDS", 0.01)
    monkeypatch.setenv("TEST_KEY", KEY)
    arrived = []

    def await_call():
        for _ in range(1200):
            if bench.entries("call"):
                return arrived.append(True)
            threading.Event().wait(0.05)
        return None

    def held_back(request):
        _, whole, streamed = wire.FORMS[request.path]
        *first, last = streamed(whole(Say("hello"), 0), request.body)
        return Events([*first, await_call, last])

    then = "first = next(filter(None, pieces)); call('get-task'); print(first + ''.join(pieces))"
    with Endpoint(held_back) as endpoint:
        outcome = command(bench, client(api, then), model=endpoint.model(api, api_key_env="TEST_KEY"))
    assert (bench.logs, arrived) == ({"stdout": "hello\n"}, [True])
    assert (outcome.rounds, outcome.prompt_tokens, outcome.completion_tokens) == (1, 100, 10)
    assert {each.headers["authorization"] for each in endpoint.requests} == {f"Bearer {KEY}"}
    assert {each.body["model"] for each in endpoint.requests} == {"scripted"}


def test_the_port_wants_the_trials_token(bench):
    text = (
        "import httpx2; print(httpx2.post(os.environ['MODEL_BASE_URL'] + '/responses', json={}).status_code)"
    )
    with Endpoint(Say("hi")) as endpoint:
        command(bench, text, model=endpoint.model())
    assert (bench.logs["stdout"], endpoint.requests) == ("401\n", [])


def test_headers_of_the_api_go_on_and_its_own_calls_are_recorded(bench):
    text = "post('/v1/responses', dict(input='hi'), **{'x-openai-form': 'a', 'x-other': 'b'})"
    with Endpoint(tool("shell", command="ls")) as endpoint:
        command(bench, text, model=endpoint.model())
    assert [name for name in endpoint.requests[0].headers if name.startswith("x-")] == ["x-openai-form"]
    (call,) = bench.entries("model")[0].data["calls"]
    assert (call["name"], call["arguments"]) == ("shell", {"command": "ls"})


def test_its_own_places_to_cache_stand(bench):
    text = "ask('/v1/messages'); ask('/v1/messages', system=[dict(cache_control=dict(type='ephemeral'))])"
    with Endpoint(Say("hi")) as endpoint:
        command(bench, text, model=endpoint.model("anthropic"))
    assert ["cache_control" in each.body for each in endpoint.requests] == [True, False]


@pytest.mark.parametrize(
    "bad",
    [
        "post('/v1/chat/completions', dict(messages=[]))",
        "ask(nonsense='your credit balance is too low')",
        "ask(); ask('/v1/messages')",
        "ask('/v1/messages')",
    ],
)
def test_its_own_bad_request_is_its_own_fault(bench, bad):
    def strict(request):
        return Raw(400, request.body["nonsense"]) if "nonsense" in request.body else Say("hi")

    with Endpoint(strict) as endpoint:
        outcome = command(bench, f"fix(); {bad}; sys.exit(1)", model=endpoint.model())
    assert outcome.stop_reason == "crashed"
    assert "its own request to the model was bad: HTTP 40" in outcome.detail


@pytest.mark.parametrize("ending", ["sys.exit(1)", "sys.exit(0)", "call('submit')"])
def test_the_pipelines_bad_params_are_an_error_however_it_ends(bench, ending):
    with Endpoint(Raw(400, "no temperature")) as endpoint, pytest.raises(EndpointError, match="remove temp"):
        command(bench, f"ask(); {ending}", model=endpoint.model(params={"temperature": 0}))


def test_an_api_that_the_endpoint_lacks_is_an_error(bench):
    text = "post('/v1/responses', dict(input='hi')); sys.exit(1)"
    with Endpoint(Say("hi")) as endpoint, pytest.raises(EndpointError, match="asked for the responses API"):
        command(bench, text, model=endpoint.model("anthropic"))
    with Endpoint(Raw(404)) as endpoint, pytest.raises(EndpointError, match="HTTP 404"):
        command(bench, text, model=endpoint.model())


def test_a_stream_that_breaks_is_an_error_unless_it_asks_again(bench):
    broken = Events([{"choices": [{"delta": {"content": "he"}}]}, {"error": {"message": "lost"}}])
    with Endpoint(broken, Say("hi")) as endpoint:
        outcome = command(bench, "print(ask(stream=True)[1]); ask(stream=True)", model=endpoint.model())
    assert (outcome.stop_reason, outcome.rounds) == ("submitted", 1)
    assert json.loads(bench.logs["stdout"].split("event: error\ndata: ")[1])["error"] == {"message": "lost"}
    with Endpoint(broken) as endpoint, pytest.raises(EndpointError, match="lost"):
        command(bench, "ask(stream=True); sys.exit(1)", model=endpoint.model())


def test_a_crash_on_a_cut_off_reply_says_so(bench):
    with Endpoint(Say("{", finish=("length", ""))) as endpoint:
        assert command(bench, "ask(); sys.exit(1)", model=endpoint.model()).stop_reason == "output_limit"


def test_so_is_a_bad_request_that_the_server_answers_with_500(bench):
    def brittle(request):
        return Raw(500, "roles must alternate") if "nonsense" in request.body else Say("hi")

    with Endpoint(brittle) as endpoint:
        outcome = command(bench, "ask(nonsense=1); sys.exit(1)", model=endpoint.model(retries=0))
    assert "its own request to the model was bad: HTTP 500" in outcome.detail


def test_an_outage_that_ends_is_not_the_programs_fault_nor_one_that_lasts(bench):
    with Endpoint(Raw(500), Say("hi")) as endpoint:
        outcome = command(bench, "assert ask()[0] == 200", model=endpoint.model(retries=0))
    assert (outcome.stop_reason, outcome.rounds) == ("submitted", 1)
    with Endpoint(Raw(500)) as endpoint, pytest.raises(EndpointError, match="HTTP 500"):
        command(bench, "ask()", model=endpoint.model(retries=0))


def test_no_other_model_answers_and_nothing_runs_uncounted(bench):
    text = "post('/v1/responses', dict(input='hi', background=True, models=['better'], fallbacks=['better']))"
    with Endpoint(Say("hi")) as endpoint:
        command(bench, text, model=endpoint.model())
    assert endpoint.requests[0].body == {"input": "hi", "model": "scripted"}


def test_a_cut_prompt_is_an_error_and_one_that_only_looks_cut_is_not(bench):
    def windowed(request):
        words = len(request.body["messages"][-1]["content"].split())
        return Say("hi", usage={"prompt_tokens": min(words, 4096), "completion_tokens": 1})

    text = "post('/v1/chat/completions', dict(messages=[dict(role='user', content={!r} * 3000)]))"
    with Endpoint(windowed) as endpoint, pytest.raises(EndpointError, match="OLLAMA_CONTEXT_LENGTH"):
        command(bench, text.format("one two three four "), model=endpoint.model())

    def roomy(request):
        words = len(request.body["messages"][-1]["content"].split())
        return Say("hi", usage={"prompt_tokens": words, "completion_tokens": 1})

    with Endpoint(roomy) as endpoint:
        assert (
            command(bench, text.format("one" + " " * 20), model=endpoint.model()).stop_reason == "submitted"
        )
    assert len(endpoint.requests) == 2


def test_a_container_keeps_only_the_tools_that_it_runs_itself():
    own = [{"type": "function"}, {"name": "x"}, {"type": "bash_20250124"}, {"type": "shell"}]
    hosted = [{"type": kind} for kind in ("web_search", "web_fetch_20260318", "mcp", "not_yet_invented")]
    hosted.append({"type": "shell", "environment": {"type": "container_auto"}})
    request, removed = confined({"tools": own + hosted, "mcp_servers": [], "input": "hi"})
    assert (request, len(removed)) == ({"tools": own, "input": "hi"}, 6)
    assert confined({"tools": hosted, "tool_choice": "auto"})[0] == {}


def test_nor_does_the_provider_fetch_anything_for_it():
    url = "https://example.org/solutions"
    inline = [{"text": url}, {"image_url": {"url": "data:image/png;base64,"}}, {"source": {"data": "a"}}]
    fetched = [{"file_url": url}, {"image_url": {"url": url}}, {"source": {"type": "url", "url": url}}]
    request = {"input": [{"content": inline + fetched}, {"tools": [{"type": "web_search"}]}]}
    assert confined(request)[0] == {"input": [{"content": inline}, {"tools": []}]}
