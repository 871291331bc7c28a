"""The shipped tasks get the verdicts on GNS3 that they get on the embedded lab."""

import os
import subprocess

import psutil
import pytest
import yaml

from orchestrator.containers.images import IMAGES
from orchestrator.results.stored import open_run
from orchestrator.task import catalog
from orchestrator.task.probe import Flow
from tests.lab.gns3.support import engine
from tests.pipeline.support import NOOP, REFERENCE
from tests.support import COMMAND, ROOT

pytestmark = pytest.mark.gns3

# One of each category, with few real minutes of waiting.
SAMPLE = ["routing/static-backup", "security/server-acl", "qos/guest-rate-limit"]
BYTES_A_NODE = 60e6
SETS = ["*/*", "campus/*"]
ENTRIES = catalog.select(SETS)


def run(folder, lab, tasks, agents, jobs):
    """Or resume. The pipeline names every task, so that the folder keeps those of earlier selections."""
    path, out = folder / f"{lab}.yaml", folder / lab
    keys = {"tasks": SETS, "agents": agents, "metrics": ["testcase", "command"]}
    path.write_text(yaml.safe_dump(keys | {"lab": {"provision": "napalm" if lab == "gns3" else "boot"}}))
    options = [f"--lab={lab}", f"--out={out}", f"--jobs={jobs}", *(f"--task={task}" for task in tasks)]
    # With 1, a trial was an error, which fails its own task's test.
    assert subprocess.call([COMMAND, "run", path, *options]) in (0, 1)
    results = open_run(out).results
    assert results.manifest.lab.backend == lab
    return {(trial.task, trial.agent): trial for trial in results.trials}


def on_both_labs(folder, tasks, agents, jobs):
    engine()
    return run(folder, "gns3", tasks, agents, jobs), run(folder, "embedded", tasks, agents, 2)


def verdicts(trial):
    assert trial.status == "scored", trial.reason
    return trial.scores, [(each.name, each.status) for each in (*trial.testcases, *trial.guards)]


def compare(labs, task, agent):
    on_gns3, embedded = (trials[task, agent] for trials in labs)
    assert verdicts(on_gns3) == verdicts(embedded)
    assert on_gns3.scores.testcase == on_gns3.solved == (agent == "reference")


@pytest.mark.gns3_core
def test_a_task_of_each_category(tmp_path):
    assert {name.partition("/")[0] for name in SAMPLE} == {
        name.partition("/")[0] for name in catalog.suite_ids()
    }
    labs = on_both_labs(tmp_path, SAMPLE, [REFERENCE], 3)
    for task in SAMPLE:
        compare(labs, task, "reference")


def measures_flows(task):
    return any(isinstance(each, Flow) for case in (*task.testcases, *task.guards) for each in case.samples())


@pytest.fixture(scope="module")
def suite(request):
    """One run for the tasks of all the tests that were selected."""
    chosen = [item.callspec.params["entry"] for item in request.session.items if "suite" in item.fixturenames]
    # That image holds the whole package, so no trial is taken over from other code.
    folder = ROOT / "runs" / f"gns3-suite-{IMAGES['agent'].tag.partition(':')[2]}"
    folder.mkdir(parents=True, exist_ok=True)
    nodes = sum(len(entry.task.topology.nodes) for entry in chosen) / len(chosen)
    jobs = min(12 * os.cpu_count(), psutil.virtual_memory().available / BYTES_A_NODE / nodes)
    # These mostly wait, and can crowd the machine. A flow cannot be measured on a crowded one.
    if waiting := [entry.id for entry in chosen if not measures_flows(entry.task)]:
        engine()
        run(folder, "gns3", waiting, [REFERENCE, NOOP], max(1, int(jobs)))
    return on_both_labs(folder, [entry.id for entry in chosen], [REFERENCE, NOOP], 2 * os.cpu_count())


@pytest.mark.gns3_suite
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.task.difficulty}-{entry.id}")
def test_every_task(suite, entry):
    compare(suite, entry.id, "reference")
    compare(suite, entry.id, "noop")
