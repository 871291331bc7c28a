"""However a lab ends, nothing of it stays, and nothing else is touched."""

import json
import signal
import subprocess
import uuid

import pytest

from orchestrator.containers.images import IMAGES, Image
from orchestrator.errors import LabError
from orchestrator.lab import requirements
from orchestrator.lab.gns3.api import Access, Controller
from orchestrator.lab.gns3.inside import keeper
from orchestrator.lab.gns3.server import reach
from orchestrator.lab.launch import open_lab
from tests.lab.gns3.support import (
    PASSWORD,
    containers,
    engine,
    host,
    node_container,
    on_gns3,
    server_container,
)
from tests.lab.gns3.support import users_server as start_users_server
from tests.labs import make_task
from tests.pipeline.support import (
    NOOP,
    REFERENCE,
    descendants,
    events,
    eventually,
    netconfbench,
    started,
    task,
    write_pipeline,
)

pytestmark = pytest.mark.gns3


def pair(name="pair"):
    return make_task(["R1 Gi0/0 <-> R2 Gi0/0"], task_name=name)


def quick_pipeline(folder, name, agents, **gns3):
    """With no routing protocol, which would take a minute to settle. `name` finds its containers."""
    text = json.dumps(task(task_name=name)).replace(
        "router ospf 1\\n network 192.0.2.0 0.0.0.3 area 0\\n", ""
    )
    renamed = json.loads(text.replace("R2", name))
    return write_pipeline(folder, renamed, agents=agents, lab={"backend": "gns3", "gns3": gns3})


def nodes_called(name):
    return [each for each in engine().api.containers(all=True) if f'"name": "{name}"' in each["Command"]]


def server_of(node):
    volume = next(mount["Source"] for mount in node["Mounts"] if mount["Destination"] == "/gns3")
    (found,) = (
        each
        for each in engine().containers.list(ignore_removed=True)
        if any(mount.get("Name", "none") in volume for mount in each.attrs["Mounts"])
    )
    return found


def is_gone(container):
    return not engine().api.containers(all=True, filters={"id": container.id})


SLEEPER = {"name": "sleeper", "kind": "command", "command": ["sleep", "600"]}


class TestOurOwnServer:
    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
    def test_a_run_that_is_stopped_during_boot_leaves_nothing(self, tmp_path, number):
        name = f"Stopped{number.value}"
        path = quick_pipeline(tmp_path, name, [SLEEPER])
        with started("run", path, "--out", tmp_path / "run", scratch=tmp_path / "tmp") as run:
            server = server_of(eventually(lambda: nodes_called(name), "a node")[0])
            volume = next(mount["Name"] for mount in server.attrs["Mounts"] if mount["Type"] == "volume")
            run.signal(number)
        eventually(lambda: is_gone(server) and not nodes_called(name), "the removal of all")
        assert volume not in [each.name for each in engine().volumes.list()]

    def test_a_server_that_goes_away_is_an_error_and_leaves_no_node(self, tmp_path):
        path, out = quick_pipeline(tmp_path, "Orphan", [SLEEPER]), tmp_path / "run"
        with started("run", path, "--out", out, scratch=tmp_path / "tmp") as run:
            eventually(
                lambda: any(each["stage"] == "execution" for each in events(out, "stage")), "the agent"
            )
            server_of(nodes_called("Orphan")[0]).kill()
            eventually(lambda: [each for each in descendants(run.pid) if each.name() == "sleep"], "it")[
                0
            ].kill()
            assert run.wait(300) == 1
        (trial,) = json.loads((out / "results.json").read_text())["trials"]
        assert (trial["status"], trial["scores"]) == ("error", None)
        assert not nodes_called("Orphan")

    def test_keep_leaves_only_the_failed_trial_until_its_server_is_stopped(self, tmp_path):
        path = quick_pipeline(tmp_path, "Kept", [REFERENCE, NOOP])
        done = netconfbench("run", path, "--out", tmp_path / "run", "--keep")
        assert done.returncode == 0, done.stderr
        (node,) = nodes_called("Kept")
        server = server_of(node)
        try:
            assert node["State"] == "running"
            assert f"docker stop -t 120 {server.short_id}" in done.stderr
            with reach(on_gns3().gns3):
                assert nodes_called("Kept")
        finally:
            server.stop(timeout=120)
        eventually(lambda: is_gone(server) and not nodes_called("Kept"), "the removal of all")

    def test_it_listens_on_loopback_alone_and_wants_a_login(self):
        engine()
        with open_lab(pair(), on_gns3()) as lab:
            controller = lab.project.controller
            pids = {int(row[1]) for row in server_container(controller).top()["Processes"]}
            sockets = subprocess.run(["ss", "-Hlntup"], capture_output=True, text=True).stdout.splitlines()
            ours = [line.split()[4] for line in sockets if any(f"pid={pid}," in line for pid in pids)]
            assert ours
            assert all(address.startswith("127.0.0.1:") for address in ours)
            with pytest.raises(LabError, match="refused the login"):
                Controller(Access(controller.access.url)).projects()

    def test_its_log_cannot_fill_the_disk(self):
        engine()
        with reach(on_gns3().gns3) as controller:
            server, log = host(server_container(controller)), keeper.STATE / "log"
            server.check_output(f"head -c {keeper.LOG_BYTES + 1} /dev/zero >> {log}")
            eventually(lambda: server.file(str(log)).size < keeper.LOG_BYTES, "a shorter log")
            assert controller.projects() == {}


@pytest.mark.parametrize("users_server", ["2.2", "3.0"], indirect=True)
class TestUsersServer:
    @pytest.fixture(scope="class")
    @classmethod
    def users_server(cls, request):
        with start_users_server(request.param) as (controller, keys):
            # Named as ours are.
            theirs = {str(uuid.uuid4()): "netconfbench-pair-20260101-000000-00000000"}
            controller.create_project(*next(iter(theirs.items())))
            yield controller, keys, theirs

    def test_the_next_start_removes_what_a_crash_left(self, users_server, tmp_path):
        controller, keys, theirs = users_server
        path = quick_pipeline(tmp_path, "Crashed", [SLEEPER], **keys)
        with open_lab(pair(), on_gns3(**keys)) as running:
            with started("run", path, "--out", tmp_path / "run", scratch=tmp_path / "tmp") as run:
                eventually(
                    lambda: [each for each in descendants(run.pid) if each.name() == "sleep"], "the agent"
                )
                for process in descendants(run.pid):
                    process.kill()
                run.kill()
                run.wait()
                subprocess.run(["find", tmp_path / "tmp", "-mindepth", "1", "-delete"], check=True)
            assert nodes_called("Crashed")
            open_lab(pair(), on_gns3(**keys)).close()
            assert not nodes_called("Crashed")
            assert controller.projects().keys() == {*theirs, running.project.id}
            running.check()
        assert controller.projects() == theirs

    def test_a_failed_boot_is_an_error_and_leaves_nothing(self, users_server, monkeypatch):
        controller, keys, theirs = users_server
        monkeypatch.setitem(IMAGES, "router", Image("netconfbench-router", "router", {"ABSENT": "1"}))
        with pytest.raises(LabError, match=r"lacks netconfbench-router:.*netconfbench images router"):
            open_lab(pair(), on_gns3(**keys))
        monkeypatch.undo()
        with pytest.raises(LabError, match="no template 'IOSv'"):
            open_lab(pair("<b>../ x"), on_gns3(**keys, routers={"R2": {"template": "IOSv"}}))
        assert controller.projects() == theirs

    @pytest.mark.parametrize("victim", ["node", "link"])
    def test_a_part_that_dies_is_an_error(self, users_server, victim):
        controller, keys, _ = users_server
        with open_lab(pair(), on_gns3(**keys)) as lab:
            if victim == "node":
                node_container(lab, "R2").kill()
            else:
                rows = server_container(controller).top()["Processes"]
                subprocess.run(["kill", next(row[1] for row in rows if "relay.py" in row[-1])], check=True)
            with pytest.raises(LabError, match="R2 is lost" if victim == "node" else "has gone"):
                eventually(lab.check, "an error")
        assert not containers(lab.project.id)

    def test_a_wrong_login_is_said_before_any_lab_boots(self, users_server, monkeypatch):
        settings = on_gns3(**users_server[1])
        requirements.require(settings)
        monkeypatch.setenv(PASSWORD, "wrong password")
        with pytest.raises(LabError, match="refused the login"):
            requirements.require(settings)
