"""Makes a real bundle, and installs it where there is only loopback."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from orchestrator.bundle.archive import TOP
from orchestrator.bundle.parts import LAB_PACKAGES
from orchestrator.containers.images import IMAGES
from orchestrator.task import catalog
from tests.engine import private_engine
from tests.lab.gns3.support import unconfined
from tests.pipeline.support import netconfbench
from tests.support import ROOT
from tests.with_images import building

TASK = "routing/static-backup"


def test_it_has_the_system_packages_that_set_up_installs():
    listed = re.search(r"LAB_PACKAGES=\((.*)\)", (ROOT / "scripts/install").read_text())[1]
    assert tuple(listed.split()) == LAB_PACKAGES


def test_a_folder_is_no_name_for_it(tmp_path):
    done = netconfbench("bundle", "--out", tmp_path)
    assert (done.returncode, "is a folder" in done.stderr) == (2, True)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """Unpacked."""
    folder = tmp_path_factory.mktemp("bundle")
    with building():
        done = netconfbench("bundle", "--images", "--out", folder / "bundle.tar")
    assert done.returncode == 0, done.stderr
    subprocess.run(["sha256sum", "--check"], input=done.stdout, text=True, check=True)
    subprocess.run(["tar", "xf", "bundle.tar"], cwd=folder, check=True)
    (folder / "bundle.tar").unlink()
    return folder / TOP


@pytest.mark.air_gap
def test_on_a_bare_system_it_installs_and_gives_all_three_scores(bundle, tmp_path):
    """The system has no Python, no FRR and no cache."""
    script = f"/{TOP}/install /opt/bench && /opt/bench/bin/netconfbench run smoke --out /results/run"
    with private_engine() as engine:
        binds = [f"{bundle}:/{TOP}:ro", f"{tmp_path}:/results"]
        container = unconfined(engine.client, engine.base_image("apt"), ["sh", "-c", script], binds)
        assert container.wait(timeout=3600)["StatusCode"] == 0, container.logs()[-3000:].decode()
    scores = {
        each["agent"]: each["scores"]
        for each in json.loads((tmp_path / "run/results.json").read_text())["trials"]
    }
    assert [scores["reference"][name] for name in ("testcase", "command", "reasoning")] == pytest.approx(
        [1, 1, 1]
    )
    assert scores["noop"]["testcase"] == 0


@pytest.mark.air_gap
def test_a_damaged_bundle_installs_nothing(bundle, tmp_path):
    copy = tmp_path / "copy"
    subprocess.run(["cp", "-al", bundle, copy], check=True)
    wheel = next(copy.glob("wheels/click*"))
    wheel.unlink()
    wheel.write_bytes(b"damaged")
    done = subprocess.run([copy / "install", tmp_path / "bench"], capture_output=True, text=True)
    assert (done.returncode, "damaged" in done.stderr, (tmp_path / "bench").exists()) == (1, True, False)


MODEL = """
import json, subprocess, sys
from tests.agents.endpoint import Endpoint, tool
solution = json.loads(sys.argv[1])
steps = [tool("update_config", device=device, commands=lines) for device, lines in solution.items()]
with Endpoint(*steps, tool("submit", reasoning="Static routes, and floating ones behind them.")) as endpoint:
    sys.exit(subprocess.call(["env", f"MODEL_URL={endpoint.url}", *sys.argv[2:]]))
"""


@pytest.mark.air_gap
def test_the_whole_design_offline(bundle, tmp_path):
    """GNS3 in an empty engine, NAPALM, an agent in a container with a local model, and Ansible beside it."""
    model = {"name": "scripted", "base_url": "${MODEL_URL}"}
    pipeline = {
        "lab": {"backend": "gns3", "provision": "napalm"},
        "tasks": [TASK],
        "agents": [
            {"name": "boxed", "kind": "react", "model": model, "image": "netconfbench-agent"},
            {"name": "ansible", "kind": "ansible"},
        ],
    }
    (tmp_path / "pipeline.yaml").write_text(yaml.safe_dump(pipeline))
    solution = json.dumps(catalog.load(TASK).task.ground_truth_configs[0].configs)
    command = shlex.quote(str(tmp_path / "netconfbench/bin/netconfbench"))
    script = f"cd {shlex.quote(str(tmp_path))} && {bundle}/install && {command} run pipeline.yaml --out run"
    with private_engine() as engine:
        clean = {
            "HOME": tmp_path,
            "PATH": "/usr/bin:/bin",
            "PYTHON": sys._base_executable,
            **engine.environment,
        }
        inside = ["env", *(f"{name}={value}" for name, value in clean.items()), "sh", "-c", script]
        done = subprocess.run(
            ["nsenter", "--net", f"--target={engine.pid}", sys.executable, "-c", MODEL, solution, *inside],
            cwd=ROOT,
            env={"PATH": "/usr/bin:/bin"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert (engine.client.containers.list(all=True), engine.client.volumes.list()) == ([], [])
    results = json.loads((tmp_path / "run/results.json").read_text())
    assert {each["agent"]: each["solved"] for each in results["trials"]} == {"boxed": True, "ansible": True}
    assert next(each for each in results["trials"] if each["agent"] == "boxed")["scores"]["reasoning"] > 0
    assert IMAGES["router"].tag in results["manifest"]["lab"]["router"]
    assert "boxed" in (tmp_path / "run/report.html").read_text()
