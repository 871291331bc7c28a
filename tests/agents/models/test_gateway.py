import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from orchestrator.agents.models import providers
from orchestrator.agents.models.conversation import Conversation
from orchestrator.agents.models.gateway import Gateway
from orchestrator.agents.models.reply import Turn
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal
from orchestrator.errors import EndpointError
from tests.agents.endpoint import APIS, HANG, Endpoint, Events, Raw, Say
from tests.agents.support import FIX, KEY, SUBMIT, run

each_api = pytest.mark.parametrize("provider", APIS)
NOW = {"retry-after": 0}
HELLO = Turn("Be brief.", text="hello")


@each_api
def test_passing_faults_are_retried_as_the_endpoint_asks(bench, provider):
    with Endpoint(
        Raw(429, headers={"retry-after": 0.3}),
        Raw(503, headers={"retry-after": formatdate(time.time() - 5, usegmt=True)}),
        Raw(529, headers=NOW),
        Raw(200, "<html>Please sign in</html>", NOW),
        Raw(200, headers=NOW),
        FIX,
        SUBMIT,
    ) as endpoint:
        outcome = run(bench, "react", model=endpoint.model(provider))
    assert (outcome.stop_reason, outcome.rounds) == ("submitted", 2)
    assert endpoint.requests[1].at - endpoint.requests[0].at >= 0.3
    assert [note.text.split(" after")[0] for note in bench.entries("note")] == [
        f"retrying in {delay} s" for delay in (0.3, 0.0, 0.0, 0.0, 0.0)
    ]


@each_api
@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Raw(503, headers=NOW), "failed 3 times: HTTP 503"),
        (Raw(429, headers={"retry-after": 86400}), "failed: HTTP 429"),
        (Raw(401, f"wrong key {KEY}"), r"wrong key \[key\] \(check the key in TEST_KEY\)"),
        (Raw(404), "usually ends in /v1"),
        (Raw(307, headers={"location": "/elsewhere"}), "failed: HTTP 307"),
        (Raw(400), "refused the request.*tools: text"),
    ],
)
def test_a_lasting_fault_is_an_error_and_no_score(bench, monkeypatch, provider, step, message):
    monkeypatch.setenv("TEST_KEY", KEY)
    with Endpoint(FIX, step) as endpoint, pytest.raises(EndpointError, match=message) as caught:
        run(bench, "react", model=endpoint.model(provider, retries=2, api_key_env="TEST_KEY"))
    header, value = ("x-api-key", KEY) if provider == "anthropic" else ("authorization", f"Bearer {KEY}")
    assert endpoint.requests[0].headers[header] == value
    assert KEY not in str(caught.value) + bench.stored()


@each_api
def test_a_silent_endpoint_is_asked_twice_and_costs_the_agent_no_time(provider):
    with Endpoint(HANG) as endpoint:
        model = ModelSpec(**endpoint.model(provider, timeout=0.2))
        clock = AgentClock()
        with closing(Gateway(model, clock, Journal(None))) as gateway, pytest.raises(EndpointError) as caught:
            started = time.monotonic(), clock.seconds
            Conversation(gateway).ask(HELLO)
        charged, passed = clock.seconds - started[1], time.monotonic() - started[0]
    assert "2 times" in str(caught.value)
    assert "silent for 0.2 seconds (raise the model's timeout)" in str(caught.value)
    # Two timeouts and the wait between them.
    assert passed - charged >= 0.85


def test_an_endpoint_that_is_down_is_an_error(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        model = {"name": "m", "base_url": f"http://127.0.0.1:{unused.getsockname()[1]}/v1", "retries": 0}
        with pytest.raises(EndpointError, match=r"ConnectError.*check base_url"):
            run(bench, "single-turn", model=model)


@each_api
def test_a_providers_own_key_never_goes_to_another_endpoint(bench, monkeypatch, provider):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, KEY)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"x-secret: {KEY}")
    with Endpoint(SUBMIT) as endpoint:
        run(bench, "react", model=endpoint.model(provider))
    assert KEY not in repr(endpoint.requests)


WORKER = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from orchestrator.agents.models.gateway import AgentClock, Exchange, Gateway, Journal, ModelSpec
gateway = Gateway(ModelSpec(**json.loads(sys.argv[1])), AgentClock(), Journal(None))
print(flush=True)
sys.stdin.read()
with ThreadPoolExecutor(4) as pool:
    list(pool.map(lambda _: gateway.send(Exchange("chat", json.loads(sys.argv[2]))), range(4)))
"""


def test_the_cap_on_concurrent_requests_holds_across_processes():
    together = threading.Barrier(2)
    inside, seen = [], []

    def slow(_):
        inside.append(1)
        together.wait(120)
        time.sleep(0.05)
        seen.append(len(inside))
        together.wait(120)
        inside.pop()
        return Say("hi")

    with Endpoint(slow) as endpoint:
        arguments = [
            json.dumps(endpoint.model(max_concurrent=2)),
            '{"messages": [{"role": "user", "content": "hi"}]}',
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        workers = [subprocess.Popen([sys.executable, "-c", WORKER, *arguments], **pipes) for _ in range(2)]
        for worker in workers:
            worker.stdout.readline()
        for worker in workers:
            worker.stdin.close()
        assert [worker.wait() for worker in workers] == [0, 0]
    assert seen == [2] * 8


def test_tokens_that_the_endpoint_does_not_report_are_null(bench):
    with Endpoint(Raw(200, '{"choices": [{"message": {"content": "No."}}]}')) as endpoint:
        outcome = run(bench, "single-turn", model=endpoint.model(prices={"prompt": 1, "completion": 1}))
    assert (outcome.rounds, outcome.prompt_tokens, outcome.cost) == (1, None, None)


def test_a_cap_on_cost_is_an_error_where_nothing_is_counted(bench):
    with Endpoint(Raw(200, '{"choices": [{"message": {"content": "No."}}]}')) as endpoint:
        model = endpoint.model(prices={"prompt": 1, "completion": 1})
        with pytest.raises(EndpointError, match="reports no tokens"):
            run(bench, "react", {"cost": 1}, model=model)


def test_a_stream_that_breaks_off_is_asked_for_again_and_what_it_used_is_counted(bench):
    opening = {"type": "message_start", "message": {"usage": {"input_tokens": 1000, "output_tokens": 1}}}
    overloaded = {"type": "error", "error": {"type": "api_error", "message": "Internal"}}
    with Endpoint(Events([opening, overloaded]), Events([opening]), SUBMIT) as endpoint:
        outcome = run(bench, "react", model=endpoint.model("anthropic"))
    assert (outcome.stop_reason, outcome.rounds, outcome.prompt_tokens) == ("submitted", 1, 2100)


def test_a_reply_without_end_is_an_error_and_is_not_asked_for_again(bench, monkeypatch):
    monkeypatch.setattr(providers, "MAX_REPLY_BYTES", 10_000)
    with (
        Endpoint(Events([{"type": "ping"}] * 1000)) as endpoint,
        pytest.raises(EndpointError, match="not end"),
    ):
        run(bench, "react", model=endpoint.model("anthropic"))
    assert len(endpoint.requests) == 1
