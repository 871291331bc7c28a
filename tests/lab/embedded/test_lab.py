import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from orchestrator.errors import LabError
from orchestrator.lab.embedded import lab as embedded
from orchestrator.lab.embedded import library, sandbox
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from tests.lab.conformance import FAR, Conformance, network
from tests.lab.embedded import inside
from tests.labs import boot, configure, link, need_lab, pings
from tests.pipeline.support import alive
from tests.support import ROOT, need


@pytest.fixture(autouse=True, scope="module")
def _machine():
    need_lab()


class TestEmbeddedLab(Conformance):
    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        return LabSettings()

    @pytest.fixture
    def inspect(self):
        return inside.host

    def test_the_nodes_are_joined_to_nothing_else(self, lab):
        around = inside.host(lab)
        assert around.interface.names() == ["lo"]
        assert around.check_output("ip route show table all") == ""
        assert not around.file(f"/proc/{os.getpid()}").exists
        assert around.mount_point("/run").filesystem == "tmpfs"

    def test_settling_again_takes_no_lab_time_unless_something_was_written(self, lab):
        assert pings(lab, "H1", "10.0.1.2")
        requests = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(lab, "_settle", lambda: not requests.append("settle"))
            assert pings(lab, "H1", "10.0.1.2")
            assert not requests
            configure(lab, "R1", "interface Gi0/3\n description other")
            assert lab.settle() and lab.settle()
            assert requests == ["settle"]

    def test_an_address_that_moves_is_found_at_once(self, lab):
        assert pings(lab, "R1", "10.0.0.2")
        node = inside.host(lab, "R1")
        node.check_output("ip neighbour replace 10.0.0.2 lladdr 02:00:00:00:00:99 dev eth0 nud reachable")
        configure(lab, "H1", "hostname Moved")
        assert pings(lab, "R1", "10.0.0.2")


def start():
    return open_lab(network(), LabSettings())


def test_closing_leaves_no_process_and_no_descriptor():
    start().close()
    before = psutil.Process().num_fds()
    with start() as lab:
        found = inside.processes(lab)
        assert {"zebra", "staticd"} <= {process.name() for process in found}
    assert not any(map(alive, found))
    assert psutil.Process().num_fds() <= before


def test_it_outlives_the_thread_that_opened_it_and_gets_no_secrets(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "secret")
    with ThreadPoolExecutor(1) as pool:
        lab = pool.submit(start).result()
    with lab:
        assert pings(lab, "H1", "10.0.1.2")
        assert not any("MODEL_KEY" in process.environ() for process in inside.processes(lab))


def test_its_group_file_is_no_mount_which_adding_a_group_to_the_machine_would_undo():
    with start() as lab:
        shell = inside.host(lab)
        assert "frrvty:x:0:root" in shell.check_output("cat /etc/group")
        assert " /etc/group " not in shell.check_output("cat /proc/self/mountinfo")
        assert shell.check_output("cat /etc/protocols") == Path("/etc/protocols").read_text().rstrip()


def test_two_labs_share_neither_packets_nor_time():
    with start() as one, start() as two:
        configure(one, FAR, "interface S0/0\n shutdown")
        one.wait(2000)
        assert pings(two, "H1", "10.0.1.2")
        assert two.now() < 2000
        for kind in ("pid", "mnt", "net", "ipc", "uts"):
            own = [inside.processes(lab)[0] for lab in (one, two)]
            assert (
                len({Path(f"/proc/{each.pid}/ns/{kind}").readlink() for each in [*own, own[0].parent()]}) == 3
            )


@pytest.mark.parametrize("victim", [0, 1, 2], ids=["lab", "template", "launcher"])
def test_a_killed_lab_is_an_error_and_leaves_nothing(victim):
    with start() as lab:
        found = inside.processes(lab)
        [found[0], *found[0].parents()][victim].kill()
        assert inside.have_gone(found)
        with pytest.raises(LabError, match="has died"):
            lab.settle()
    with start() as lab:
        assert lab.settle()


def test_closing_ends_a_call_in_progress():
    with open_lab(network(), LabSettings(clock="real")) as lab, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(lab.wait, 500)
        assert pings(lab, "H1", "10.0.1.2")
        lab.close()
        with pytest.raises(LabError, match="closed"):
            waiting.result(60)


_OWNER = """
import signal, sys
# A shell's background jobs inherit a deaf ear for it.
signal.signal(signal.SIGINT, signal.default_int_handler)
from tests.lab.embedded.test_lab import start
with start():
    print("booted", flush=True)
    sys.stdin.read()
"""


@contextlib.contextmanager
def owner():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", _OWNER], cwd=ROOT, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_kill_9_leaves_nothing_even_if_the_lab_cannot_run():
    with owner() as process:
        assert process.stdout.readline() == "booted\n"
        found = psutil.Process(process.pid).children(recursive=True)
        for each in found:
            each.suspend()
        process.kill()
        assert inside.have_gone(found)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_an_end_during_boot_leaves_nothing(how):
    with owner() as process:
        found = []
        while len(found) < 2 and process.poll() is None:
            threading.Event().wait(0.002)
            found = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        assert len(found) >= 2 and inside.have_gone(found)


def test_a_lab_that_cannot_start_says_why(monkeypatch):
    monkeypatch.setattr(sandbox, "isolated", lambda *_: ["sh", "-c", "echo 'unshare failed' >&2"])
    monkeypatch.setattr(sandbox, "_templates", {})
    with pytest.raises(LabError, match="unshare failed"):
        start()
    sandbox._drop_template()


def test_without_its_library_the_clock_is_real_and_says_so(monkeypatch, caplog, request):
    monkeypatch.setattr(library, "find", lambda: None)
    embedded._clock_library.cache_clear()
    request.addfinalizer(embedded._clock_library.cache_clear)
    with start() as lab:
        assert lab.describe().clock == "real"
        assert pings(lab, "H1", "10.0.1.2")
    assert "install a C compiler" in caplog.text


def test_switches_in_a_loop_neither_flood_nor_miss_a_spare_link():
    ring = ["A Gi0/1 <-> B Gi0/1", "B Gi0/2 <-> C Gi0/1", "C Gi0/2 <-> A Gi0/2"]
    configs = {f"H{n}": f"interface Gi0/0\n ip address 10.0.0.{n} 255.255.255.0" for n in (1, 2)}
    kinds = dict.fromkeys("ABC", "switch") | dict.fromkeys(configs, "host")
    with boot([*ring, "H1 Gi0/0 <-> A Gi0/0", "H2 Gi0/0 <-> B Gi0/0"], configs, kinds) as lab:
        assert pings(lab, "H1", "10.0.0.2")
        lab.set_link(link(ring[0]), False)
        assert pings(lab, "H1", "10.0.0.2")
        counters = inside.host(lab, "H2").check_output("grep eth0: /proc/net/dev").split()
        assert int(counters[2]) < 100


_AS_USER = """
import os
from orchestrator.lab.embedded import library
from orchestrator.lab.embedded.sandbox import Sandbox
from orchestrator.rpc.client import Client

config = "interface Loopback0\\n ip address 10.0.0.1 255.255.255.0\\nip route 10.1.0.0 255.255.0.0 Null0"
lab = Client(Sandbox().connect)
router = dict(name="R1", kind="router", ports={}, config=config)
lab.call("boot", nodes=[router], links=[], library=str(library.find()))
lab.call("wait", seconds=2000)
terminal, _ = lab.call("call", node=0, method="open_terminal", params={})
reply = lab.call("call", node=0, method="send", params=dict(terminal=terminal, line="show ip route static"))
print(os.getuid(), reply["output"])
"""


@pytest.mark.skipif(os.getuid() != 0, reason="every other test here already runs as an ordinary user")
def test_an_ordinary_user_can_run_one_from_a_folder_that_the_lab_covers(request):
    """Our own Python may be out of that user's reach, but the lab's process needs only the system's."""
    python = Path("/usr/bin/python3")
    need(python.exists(), str(python))
    folder = Path(f"/var/tmp/netconfbench test {os.getpid()}")
    request.addfinalizer(lambda: shutil.rmtree(folder))
    assert library.find()
    shutil.copytree(ROOT / "orchestrator", folder / "orchestrator")
    user = {"user": 65534, "group": 65534, "extra_groups": [], "env": {"PATH": "/usr/bin:/bin"}}
    done = subprocess.run([python, "-c", _AS_USER], cwd=folder, capture_output=True, text=True, **user)
    assert done.stdout.startswith("65534"), done.stderr
    assert "10.1.0.0/16 is directly connected, Null0" in done.stdout
