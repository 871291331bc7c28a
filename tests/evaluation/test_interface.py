import pytest

from orchestrator.evaluation.interface import serve
from orchestrator.evaluation.testcases import evaluate
from orchestrator.rpc.client import Client
from orchestrator.rpc.messages import INVALID_PARAMS, METHOD_NOT_FOUND, RpcError
from tests.evaluation.networks import CONFIGS, H2, KINDS, LINKS
from tests.labs import make_task


@pytest.fixture
def client(lab, tmp_path):
    reached = {"name": "Reached", "probes": [{"from": "H1", "to": H2}]}
    task = make_task(LINKS, CONFIGS, KINDS, testcases=[reached], guards=[reached])

    def run(testcases):
        return evaluate(lab, task.model_copy(update={"testcases": testcases}) if testcases else task)

    with serve(lab, task, tmp_path / "eval.sock", run) as server, Client(server.path) as connected:
        yield connected


def test_configs_are_exported(client):
    configs = client.call("export-final-cfg")["configs"]
    assert set(configs) == set(CONFIGS)
    assert " ip address 10.0.12.1 255.255.255.0\n" in configs["R1"]


def test_the_given_testcases_run_or_else_the_tasks_own(client):
    given = [
        {
            "device": "R1",
            "commands": ["show ip route 10.0.4.0 255.255.255.0"],
            "expected_output": f"S 10.0.4.0/24 [1/0] via {hop}",
        }
        for hop in ("10.0.12.2", "10.0.13.3")
    ]
    results = client.call("run-testcases", testcases=given)["results"]
    assert [result["status"] for result in results] == ["pass", "fail"]
    assert results[0]["name"] == "show ip route 10.0.4.0 255.255.255.0 on R1"
    own = client.call("run-testcases")
    assert [(each["name"], each["status"]) for each in own["results"] + own["guards"]] == [
        ("Reached", "pass")
    ] * 2


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("update-cfg", {}, METHOD_NOT_FOUND),
        ("run-testcases", {"testcases": []}, INVALID_PARAMS),
        (
            "run-testcases",
            {"testcases": [{"device": "R9", "expected_result": {"metric": 0}}]},
            INVALID_PARAMS,
        ),
        (
            "run-testcases",
            {"testcases": [{"device": "R1", "commands": ["reload"], "expected_output": "x"}]},
            INVALID_PARAMS,
        ),
    ],
)
def test_bad_requests_get_errors(client, method, params, code):
    with pytest.raises(RpcError) as caught:
        client.call(method, **params)
    assert caught.value.code == code
