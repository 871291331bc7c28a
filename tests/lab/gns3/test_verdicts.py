"""The shipped tasks get the verdicts on GNS3 that they get on the embedded lab."""

import json
import os

import pytest
import yaml

from orchestrator.task import catalog
from tests.lab.gns3.support import engine
from tests.pipeline.support import NOOP, REFERENCE, netconfbench

pytestmark = pytest.mark.gns3

# One of each category, with few real minutes of waiting.
SAMPLE = ["routing/static-backup", "security/server-acl", "qos/guest-rate-limit"]


def verdicts(folder, lab, tasks, agents, jobs):
    path, out = folder / "pipeline.yaml", folder / lab
    keys = {"tasks": tasks, "agents": agents, "metrics": ["testcase", "command"]}
    path.write_text(yaml.safe_dump(keys | {"lab": {"provision": "napalm" if lab == "gns3" else "boot"}}))
    done = netconfbench("run", path, "--lab", lab, "--out", out, "--jobs", jobs)
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads((out / "results.json").read_text())
    assert results["manifest"]["lab"]["backend"] == lab
    return {
        (trial["task"], trial["agent"]): (
            trial["scores"],
            [(each["name"], each["status"]) for each in (*trial["testcases"], *trial["guards"])],
        )
        for trial in results["trials"]
    }


def compare(folder, tasks, agents, jobs):
    engine()
    on_gns3 = verdicts(folder, "gns3", tasks, agents, jobs)
    assert on_gns3 == verdicts(folder, "embedded", tasks, agents, 2)
    assert all(scores["testcase"] == (agent == "reference") for (_, agent), (scores, _) in on_gns3.items())


@pytest.mark.gns3_core
def test_a_task_of_each_category(tmp_path):
    assert {name.partition("/")[0] for name in SAMPLE} == {
        name.partition("/")[0] for name in catalog.shipped_paths()
    }
    compare(tmp_path, SAMPLE, [REFERENCE], 3)


@pytest.mark.gns3_suite
def test_every_task(tmp_path):
    compare(tmp_path, ["*/*"], [REFERENCE, NOOP], 4 * os.cpu_count())
