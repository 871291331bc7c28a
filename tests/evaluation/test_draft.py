from orchestrator.evaluation.applying import apply
from orchestrator.evaluation.draft import in_draft_shapes
from orchestrator.evaluation.testcases import evaluate
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task import catalog
from orchestrator.task.model import Task
from tests.labs import need_lab
from tests.task.samples import sample_task

DRAFT_KEYS = {"name", "device", "commands", "expected_output", "expected_result"}
DRAFT_KEYS |= {"unexpected_output", "unexpected_result"}


def test_claims_become_routes_and_pings_that_tell_a_solution_from_nothing():
    need_lab()
    route = {"device": "R1", "includes": "10.1.9.0/24", "each": {"protocol": "static"}}
    testcases = [
        {"name": "Known", "routes": [route]},
        {"name": "Reached", "traffic": [{"source": "R1", "to": "10.1.9.0/24"}]},
        {"name": "Survives", "routes": [route], "links_down": "R1 Gi0/0"},
    ]
    data, left_out = in_draft_shapes(sample_task(format=2, testcases=testcases))
    assert left_out[0] == "Survives"
    assert "Leave logins and accounts as they are" in " ".join(data["intents"])
    known, reached = data["testcases"]
    assert known["expected_result"] == {"prefix": "10.1.9.0/24", "protocol": "static"}
    assert reached["commands"] == ["ping 10.1.9.1 source 10.1.2.1"]
    task = Task.model_validate(data)
    with open_lab(task, LabSettings()) as lab:
        assert evaluate(lab, task).score == 0
        apply(lab, task.ground_truth_configs[0].configs)
        assert evaluate(lab, task).solved


def test_the_shipped_tasks_keep_only_the_drafts_shapes():
    exported = [in_draft_shapes(entry.task)[0] for entry in catalog.select(["*"])]
    checks = [check for data in exported for check in data["testcases"] + data["guards"]]
    assert checks
    assert {key for check in checks for key in check} <= DRAFT_KEYS
    assert all(Task.model_validate(data).format == 1 for data in exported if data["testcases"])
