"""Codex CLI, unchanged, on the documented pipeline. Only its model is scripted."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.agents.endpoint import Endpoint, Say, tool
from tests.agents.test_examples import COMMANDS
from tests.engine import cached
from tests.labs import need_lab
from tests.support import COMMAND, ROOT, need

PIPELINE = ROOT / "examples/codex/pipeline.yaml"
PACKAGE = "openai-codex-cli-bin==0.163.0"
TOOLS = "mcp__netconfbench::"


def _install(path):
    draft = path.with_name(f"{path.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", draft, PACKAGE]
    done = subprocess.run(install, capture_output=True, text=True)
    need(done.returncode == 0, f"{PACKAGE}: {done.stderr[-500:]}")
    draft.rename(path)


def test_codex_solves_a_task_through_mcp(tmp_path):
    need_lab()
    program = next(path for path in cached(PACKAGE, _install).rglob("codex") if path.is_file())
    offline = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    command = [*offline, sys.executable, "-m", "tests.agents.outside.test_codex", tmp_path]
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}:/usr/sbin"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results.json").read_text())
    [trial], [agent] = results["trials"], results["manifest"]["agents"]
    assert (trial["solved"], trial["claimed_success"], agent["runs_programs"]) == (True, True, True)
    assert (trial["efficiency"]["rounds"], trial["efficiency"]["prompt_tokens"]) == (3, 300)
    assert "interface GigabitEthernet0/0" in done.stdout
    assert len(PIPELINE.read_text().splitlines()) < 15


def main(out):
    steps = [
        tool(f"{TOOLS}get_running_config", device="R1"),
        Say(
            reasoning="It is shut down.",
            calls=[(f"{TOOLS}update_config", {"device": "R1", "commands": COMMANDS})],
        ),
        tool(f"{TOOLS}submit", reasoning="R1's end of the link was shut down.", success=True),
    ]
    with Endpoint(*steps) as endpoint:
        environment = os.environ | {"MODEL": "scripted", "MODEL_URL": endpoint.url}
        subprocess.run(
            [COMMAND, "run", PIPELINE, "--out", out], env=environment, stdout=sys.stderr, check=True
        )
    print(endpoint.history(1)[-1])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
