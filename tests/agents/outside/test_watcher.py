import subprocess
import sys

import psutil
import pytest

from tests.pipeline.support import all_end

OWNER = """
import sys
from orchestrator.agents.outside.watcher import if_we_die
with if_we_die("touch", sys.argv[1]) as watcher:
    print(watcher, flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [True, False])
def test_the_command_runs_only_if_its_owner_dies(tmp_path, killed):
    command = [sys.executable, "-c", OWNER, tmp_path / "cleared"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        watcher = psutil.Process(int(owner.stdout.readline()))
        if killed:
            owner.kill()
            owner.wait()
    all_end([watcher])
    assert (tmp_path / "cleared").exists() == killed
