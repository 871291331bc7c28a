from click.testing import CliRunner

from orchestrator.cli.shell import command
from tests.labs import need_lab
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
