import contextlib
import re
import shutil

import pytest

from orchestrator import shipping
from orchestrator.cli.images import NAMES
from orchestrator.containers import images
from orchestrator.containers.images import IMAGES, Image
from orchestrator.lab.launch import open_lab
from tests.agents.endpoint import Endpoint, tool
from tests.lab.conformance import FAR, network
from tests.lab.gns3.support import engine, host, node_container, on_gns3, server_container, unconfined
from tests.pipeline.support import ROUTE, run, write_pipeline
from tests.support import ROOT


def test_the_command_names_every_image():
    assert tuple(IMAGES) == NAMES


def test_a_target_is_built_from_the_stages_that_it_needs():
    stages = images._stages_for("gns3-server", (ROOT / "Dockerfile").read_text())
    assert re.findall(r" AS (\S+)", stages) == ["python", "installer", "gns3-packages", "gns3-server"]


def test_a_tag_follows_what_is_in_the_image_and_nothing_else(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "orchestrator", tmp_path / "orchestrator", ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "Dockerfile", tmp_path)
    here = Image("router", "router").tag
    monkeypatch.setattr(shipping, "__file__", str(tmp_path / "orchestrator/shipping.py"))
    monkeypatch.setattr(shipping, "_PACKAGE", tmp_path / "orchestrator")
    (tmp_path / "orchestrator/results/model.py").write_text("")
    assert Image("router", "router").tag == here
    (tmp_path / "orchestrator/router/device.py").write_text("")
    assert Image("router", "router").tag != here


def test_our_agent_with_no_tag_is_that_of_this_code():
    assert images.resolved("netconfbench-agent") == IMAGES["agent"].tag
    for name in ("netconfbench-agent:latest", "mine"):
        assert images.resolved(name) == name


def capabilities(machine, pid):
    bits = int(re.search(r"CapBnd:\s+(\w+)", machine.check_output(f"cat /proc/{pid}/status"))[1], 16)
    return {number for number in range(64) if bits >> number & 1}


@contextlib.contextmanager
def idling(name):
    container = unconfined(engine(), IMAGES[name].tag, ["sleep", "3600"], cap_drop=["ALL"])
    try:
        yield host(container)
    finally:
        container.remove(force=True)


@pytest.mark.gns3
def test_the_router_and_the_server_keep_few_privileges():
    chown, dac_override, setgid, setuid, bind, net_admin, net_raw, sys_admin = 0, 1, 6, 7, 10, 12, 13, 21
    engine()
    with open_lab(network(), on_gns3()) as lab:
        router = host(node_container(lab, FAR))
        for pid in (1, router.process.get(comm="zebra").pid):
            assert capabilities(router, pid) == {
                chown,
                dac_override,
                setgid,
                setuid,
                bind,
                net_admin,
                net_raw,
                sys_admin,
            }
        assert all(each.startswith("unix:") for each in router.socket.get_listening_sockets())
        assert not router.exists("gcc")
        container = server_container(lab.project.controller)
        assert not container.attrs["HostConfig"]["Privileged"]
        server = host(container)
        assert capabilities(server, "self") == {net_admin}
        assert "report_errors = False" in server.check_output("cat /state/*/gns3_server.conf")


@pytest.mark.gns3
def test_the_agent_is_nobody_and_holds_no_task():
    with idling("agent") as agent:
        assert agent.user().uid == 65534
        assert (
            agent.check_output("grep -rl ground_truth_configs /opt --include=*.json --include=*.yaml; true")
            == ""
        )
        assert agent.run("touch /opt/netconfbench/x").failed


@pytest.mark.gns3
def test_a_built_in_agent_solves_a_task_in_its_image(tmp_path):
    client = engine()
    # As an older build would have left it.
    client.api.tag(IMAGES["router"].tag, "netconfbench-agent", "latest")
    with Endpoint(tool("update_config", device="R1", commands=[ROUTE]), tool("submit")) as endpoint:
        agent = {"name": "react", "kind": "react", "model": endpoint.model(), "image": "netconfbench-agent"}
        try:
            (trial,) = run(write_pipeline(tmp_path, agents=[agent]), tmp_path / "run").trials
        finally:
            client.api.tag(IMAGES["agent"].tag, "netconfbench-agent", "latest")
    assert trial.solved, trial


@pytest.mark.gns3
def test_the_orchestrator_scores_with_no_root_no_capability_and_no_network():
    with idling("orchestrator") as machine:
        assert machine.user().uid != 0
        assert capabilities(machine, "self") == set()
        machine.check_output("netconfbench run smoke --out run --agent reference --fail-under 1")
        assert '"reasoning": 1' in machine.file("/work/run/results.json").content_string


@pytest.mark.gns3
def test_the_orchestrator_asks_for_the_images_that_a_checkout_builds():
    names = ("router", "gns3-2.2", "agent")
    code = f"from orchestrator.containers.images import IMAGES; print(*(IMAGES[n].tag for n in {names}))"
    with idling("orchestrator") as machine:
        assert machine.check_output("python3 -c %s", code).split() == [IMAGES[name].tag for name in names]
