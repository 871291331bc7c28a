import json
import subprocess
import sys

import pytest

from tests.agents.outside.program import program
from tests.labs import need_lab
from tests.support import COMMAND, ROOT

# Each is a nuisance until the third agent has done its work, which it could not if they held it up.
UNTIL_DONE = "open({name!r}, 'w').close()\nwhile not os.path.exists('done'): {action}"
FLOOD = "ani.sendall(b'{' * 100_000 + b'\\n'); ani.recv(1 << 16); print('x' * 100_000)"
WORK = """
    while not (os.path.exists("floods") and os.path.exists("hangs")): time.sleep(0.1)
    call("update-cfg", device="R1", commands=["interface Gi0/0", "no shutdown"])
    assert "percent" in call("execute_validation", device="R1", command="ping 192.0.2.2")["output"]
    open("done", "w").close()
"""


@pytest.mark.long
def test_an_agent_that_floods_or_hangs_stalls_no_other(tmp_path):
    need_lab()
    start = "ani = connect('ANI_SOCKET'); ani.sendall(b'{')\n"
    texts = {
        "floods": start + UNTIL_DONE.format(name="floods", action=FLOOD),
        "hangs": start + UNTIL_DONE.format(name="hangs", action="time.sleep(0.1)"),
        "works": WORK,
    }
    agents = [
        {"name": name, "kind": "command", "command": program(text, sys.executable)}
        for name, text in texts.items()
    ]
    pipeline = {"tasks": [str(ROOT / "examples/task.yaml")], "agents": agents, "metrics": ["testcase"]}
    (tmp_path / "pipeline.json").write_text(json.dumps(pipeline))
    subprocess.run(
        [COMMAND, "run", tmp_path / "pipeline.json", "--out", tmp_path / "run", "--jobs", "3"], check=True
    )
    trials = json.loads((tmp_path / "run/results.json").read_text())["trials"]
    assert {trial["agent"]: (trial["stop_reason"], trial["solved"]) for trial in trials} == {
        "floods": ("submitted", False),
        "hangs": ("submitted", False),
        "works": ("submitted", True),
    }
