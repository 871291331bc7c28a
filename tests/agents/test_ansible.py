import json
import os

from tests.labs import need_lab
from tests.pipeline.support import ROUTE, netconfbench, run, scripted, write_pipeline


def test_a_shipped_playbook_solves_a_variant_of_its_task(tmp_path):
    need_lab()
    agents = [{"name": "ansible", "kind": "ansible"}]
    results = run(
        write_pipeline(tmp_path, tasks=["security/server-acl", "static.json"], seeds=[2], agents=agents),
        tmp_path / "run",
    )
    by_status = {trial.status: trial for trial in results.trials}
    assert by_status["scored"].solved
    assert "playbook" in by_status["skipped"].reason


def test_a_users_playbook_that_fails_is_scored_on_what_it_left(tmp_path):
    need_lab()
    steps = [{"cisco.ios.ios_config": {"lines": ["{{ route }}", "router eigrp 1"]}}]
    (tmp_path / "site.yml").write_text(json.dumps([{"hosts": "R1", "tasks": steps}]))
    (tmp_path / "site.vars.yml").write_text(f"route: {ROUTE}\n")
    agents = [{"name": "mine", "kind": "ansible", "playbook": "site.yml"}]
    (trial,) = run(write_pipeline(tmp_path, agents=agents), tmp_path / "run").trials
    assert (trial.solved, trial.stop_reason) == (True, "crashed")
    assert [line.text for line in trial.unsupported] == ["router eigrp 1"]


def test_agents_find_their_sockets_under_a_long_temporary_folder(tmp_path):
    need_lab()
    steps = [{"cisco.ios.ios_config": {"lines": [ROUTE]}}]
    (tmp_path / "site.yml").write_text(json.dumps([{"hosts": "R1", "tasks": steps}]))
    script = scripted("script", ("update-cfg", {"device": "R1", "commands": [ROUTE]}))
    path = write_pipeline(
        tmp_path, agents=[script, {"name": "mine", "kind": "ansible", "playbook": "site.yml"}]
    )
    (long := tmp_path / ("t" * 100)).mkdir()
    done = netconfbench(
        "run", path, "--out", tmp_path / "run", "--fail-under", 1, env=os.environ | {"TMPDIR": str(long)}
    )
    assert done.returncode == 0, done.stderr
