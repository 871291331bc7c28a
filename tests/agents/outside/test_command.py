import contextlib
import json
import subprocess
import sys
import threading

import psutil
import pytest

from orchestrator.agents.outside import harness
from orchestrator.errors import EndpointError
from tests.agents.endpoint import VERSION, Endpoint, Raw, Say
from tests.agents.outside.program import program
from tests.agents.support import KEY, run
from tests.ani.support import ROUTE


def command(bench, text, limits=None, **keys):
    return run(bench, "command", limits, command=program(text, sys.executable), **keys)


def assert_ends(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(1200):
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            threading.Event().wait(0.05)
        pytest.fail(f"process {pid} lives on")


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(harness, "GRACE_SECONDS", 0.1)


def test_exit_0_is_a_submission_from_the_pipelines_folder(bench, tmp_path):
    outcome = command(bench, "fix(); print(os.getcwd(), os.environ['A'])", folder=tmp_path, env={"A": "b"})
    assert (outcome.stop_reason, outcome.calls, outcome.prompt_tokens) == ("submitted", 1, None)
    assert bench.logs == {"stdout": f"{tmp_path} b\n"}
    assert bench.solved()


def test_what_it_submits_is_kept(bench):
    outcome = command(
        bench, "call('submit', reasoning='why', success=False, prompt_tokens=5, rounds=2); 1 / 0"
    )
    assert (outcome.stop_reason, outcome.reasoning, outcome.claimed_success) == ("submitted", "why", False)
    assert (outcome.prompt_tokens, outcome.rounds) == (5, 2)


def test_a_netmiko_script_gets_logins_and_is_in_the_transcript(bench):
    text = f"""
        import netmiko
        login = json.loads(os.environ["SSH_LOGINS"])["R1"]
        with netmiko.ConnectHandler(device_type="cisco_ios", conn_timeout=120, **login) as router:
            router.send_config_set([{ROUTE!r}], read_timeout=120)
    """
    assert command(bench, text, ssh=True).stop_reason == "submitted", bench.logs
    assert {"device": "R1", "command": ROUTE} in [entry.params for entry in bench.entries("call")]
    assert bench.solved()


def test_a_crash_is_scored_on_what_it_left(bench):
    outcome = command(bench, "fix(); 1 / 0")
    assert (outcome.stop_reason, outcome.detail) == ("crashed", "it exited with status 1")
    assert "ZeroDivisionError" in bench.logs["stderr"]
    assert bench.solved()


def test_a_loop_is_stopped_with_its_children(bench, no_grace):
    text = "print(subprocess.Popen(['sleep', '300']).pid)\nfor _ in range(10**6): call('get-topology')"
    outcome = command(bench, text, {"steps": 5})
    assert (outcome.stop_reason, outcome.calls, len(bench.transcript)) == ("step_limit", 5, 5)
    assert_ends(int(bench.logs["stdout"]))


def test_a_hang_is_stopped(bench, no_grace):
    assert command(bench, "time.sleep(300)", {"seconds": 0.2}).stop_reason == "time_limit"


def test_a_flood_of_output_keeps_its_start_and_end(bench):
    command(bench, "print('start', 'x' * 5_000_000, 'end')")
    log = bench.logs["stdout"]
    assert (log[:5], log[-4:], len(log) < 600_000, "bytes left out" in log) == ("start", "end\n", True, True)


def test_the_program_dies_with_a_harness_that_is_killed():
    text = """if True:
        import time
        from orchestrator.agents.outside.command import started
        with started(["/bin/sleep", "300"], ".", {}, {}) as process:
            print(process.pid, flush=True)
            time.sleep(300)
    """
    with subprocess.Popen([sys.executable, "-c", text], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    assert_ends(pid)


def test_secrets_stay_out_of_its_reach_or_out_of_the_log(bench, monkeypatch):
    monkeypatch.setenv("NETCONFBENCH_PASSPHRASE", "opens the ground truth")
    monkeypatch.setenv("ITS_OWN_KEY", KEY)
    command(bench, "print(os.environ.get('NETCONFBENCH_PASSPHRASE'), os.environ['ITS_OWN_KEY'])")
    assert bench.logs["stdout"] == "None [ITS_OWN_KEY]\n"


def test_the_model_socket_forwards_one_route_and_counts(bench, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    text = """
        answers = [ask("/v1/files"), ask("/v1/chat/completions/../../x"), post("/v1/chat/completions", [])]
        answers += [ask(model="dearer", temperature=2) for _ in range(3)]
        print(json.dumps([[status for status, _ in answers], "TEST_KEY" in os.environ]))
        call("submit", prompt_tokens=1)
    """
    with Endpoint(Say("hi")) as endpoint:
        model = endpoint.model(api_key_env="TEST_KEY", params={"temperature": 0})
        outcome = command(bench, text, {"tokens": 200}, model=model)
    assert json.loads(bench.logs["stdout"]) == [[404, 404, 400, 200, 200, 410], False]
    assert [(each.body["model"], each.body["temperature"]) for each in endpoint.requests] == [
        ("scripted", 0)
    ] * 2
    assert endpoint.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert (outcome.stop_reason, outcome.prompt_tokens, outcome.model_version) == (
        "token_limit",
        200,
        VERSION,
    )


@pytest.mark.parametrize("status", [400, 503])
def test_a_failed_endpoint_behind_the_socket_is_an_error_and_the_log_is_kept(bench, status):
    with Endpoint(Raw(status)) as endpoint, pytest.raises(EndpointError, match=f"HTTP {status}"):
        command(bench, "print('asking'); assert ask()[0] == 200", model=endpoint.model(retries=0))
    assert bench.logs["stdout"] == "asking\n"


def test_a_crash_on_a_full_context_says_so(bench):
    with Endpoint(Raw(400, '{"error": "maximum context length exceeded"}')) as endpoint:
        assert command(bench, "assert ask()[0] == 200", model=endpoint.model()).stop_reason == "context_limit"
