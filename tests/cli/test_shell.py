import json

from click.testing import CliRunner

from orchestrator.cli.shell import command
from tests.labs import need_lab
from tests.pipeline.support import filtered_task
from tests.support import shared


def test_a_person_solves_a_task_and_sees_the_score():
    need_lab()
    route = "ip route 203.0.113.0 255.255.255.252"
    typed = [
        ":score",
        ":NewYork",
        "conf t",
        f"{route} 192.0.2.2",
        f"{route} s0/1 100",
        "do ping 203.0.113.1",
        ":score",
    ]
    task = str(shared("examples/static-routing.json"))
    output = CliRunner().invoke(command, [task, "Washington"], input="\n".join(typed) + "\n").stdout
    assert "Washington#:score" in output
    assert output.index("score 0.00, not solved") < output.index("!!!!!") < output.index("score 1.00, solved")


def test_it_warns_of_dropped_lines_and_a_score_leaves_no_trace(tmp_path):
    need_lab()
    data = filtered_task()
    data["startup_configs"]["R1"] += "interface Gi0/0\n ip adress 1\n"
    (tmp_path / "task.json").write_text(json.dumps(data))
    done = CliRunner().invoke(
        command, [str(tmp_path / "task.json"), "R2"], input=":score\nshow access-lists\n"
    )
    assert "ip adress 1" in done.stderr
    assert "permit icmp any any" in done.stdout and "match" not in done.stdout
