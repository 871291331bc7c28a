"""Container agents on a real, private Docker engine."""

import json
import os
import subprocess
import sys
import tarfile
import time
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from orchestrator.agents.outside import harness
from orchestrator.agents.preflight import preflight
from orchestrator.containers.images import IMAGES
from orchestrator.errors import InputError, LabError
from tests.agents.endpoint import Endpoint, Say
from tests.agents.outside.program import OFF_THE_SHELF, program
from tests.agents.support import FIX, KEY, RATIONALE, SUBMIT, run, spec
from tests.agents.test_examples import CONTAINER_ANSWER, run_example
from tests.ani.support import MARKER
from tests.engine import private_engine
from tests.support import ROOT, need


@pytest.fixture(scope="module")
def engine():
    with private_engine() as started:
        yield started


@pytest.fixture
def base(engine, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", engine.environment["DOCKER_HOST"])
    monkeypatch.setattr(harness, "GRACE_SECONDS", 0.5)
    yield engine.base_image("extract", "python3")
    assert engine.client.containers.list(all=True) == []


def boxed(bench, image, text, limits=None, **keys):
    return run(bench, "container", limits, image=image, command=program(text), **keys)


def test_the_example_image_solves_its_task(engine, base, tmp_path):
    folder = ROOT / "examples/container"
    engine.build(folder, "my-agent", BASE=base)
    with Endpoint(Say(json.dumps(CONTAINER_ANSWER))) as endpoint:
        trial = run_example("container/pipeline.yaml", tmp_path, endpoint)
    assert (trial["solved"], trial["efficiency"]["prompt_tokens"]) == (True, 100)
    assert sum(len((folder / name).read_text().splitlines()) for name in ("agent.py", "Dockerfile")) < 60


SURVEY = """
    def fails(action, *arguments):
        try:
            action(*arguments)
        except OSError as error:
            return error.strerror
    status = dict(map(str.strip, line.split(":", 1)) for line in open("/proc/self/status"))
    children = []
    def fork_many():
        for _ in range(100):
            children.append(subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE))
    seen = dict(
        interfaces=[name for _, name in socket.if_nameindex()],
        host_port=fails(socket.create_connection, ("127.0.0.1", int(os.environ["PORT"])), 5),
        uid=os.getuid(),
        capabilities=int(status["CapBnd"], 16) | int(status["CapEff"], 16),
        no_new_privileges=status["NoNewPrivs"],
        root=fails(open, "/x", "w"),
        mount=fails(open, "/run/netconfbench/x", "w"),
        tmp=fails(open, "/tmp/x", "w"),
        sockets=sorted(os.listdir("/run/netconfbench")),
        host_files=[path for path in json.loads(os.environ["PATHS"]) if os.path.exists(path)],
        processes=[name for name in os.listdir("/proc") if name.isdigit()],
        evaluation=call("export-final-cfg")["error"]["code"],
        forks=fails(fork_many),
    )
    print(json.dumps([seen, len(children), dict(os.environ), ask(), call("get-task")]))
    fix()
"""


def test_it_sees_only_its_sockets(bench, base, engine, monkeypatch, tmp_path):
    monkeypatch.setenv("TEST_KEY", KEY)
    (tmp_path / "task.yaml").write_text(MARKER)
    paths = [str(tmp_path / "task.yaml"), str(ROOT / "pyproject.toml"), str(engine.socket)]
    settings = []

    def inspect(request):
        settings.extend(container.attrs["HostConfig"] for container in engine.client.containers.list())
        return Say(f"I was sent {request.headers['authorization']}")

    with Endpoint(inspect) as endpoint:
        outcome = boxed(
            bench,
            base,
            SURVEY,
            env={"PORT": endpoint.server_port, "PATHS": json.dumps(paths)},
            model=endpoint.model(api_key_env="TEST_KEY"),
            resources={"processes": 6, "cpus": 0.9, "memory_mb": 256},
        )
    assert outcome.stop_reason == "submitted", bench.logs
    seen, children, *readable = json.loads(bench.logs["stdout"])
    assert seen == {
        "interfaces": ["lo"],
        "host_port": "Connection refused",
        "uid": 65534,
        "capabilities": 0,
        "no_new_privileges": "1",
        "root": "Read-only file system",
        "mount": "Read-only file system",
        "tmp": None,
        "sockets": ["ani.sock", "model.sock"],
        "host_files": [],
        "processes": ["1"],
        "evaluation": -32601,
        "forks": "Resource temporarily unavailable",
    }
    assert children < 6
    assert "I was sent Bearer [key]" in str(readable)
    assert KEY not in str(readable)
    assert MARKER not in str(readable)
    assert (settings[0]["CpuQuota"], settings[0]["CpuPeriod"], len(settings[0]["Mounts"])) == (
        90_000,
        100_000,
        1,
    )
    assert bench.solved()


def test_memory_is_capped(bench, base):
    outcome = boxed(bench, base, "print('start'); b'x' * (200 << 20)", resources={"memory_mb": 64})
    assert outcome.stop_reason == "crashed"
    assert outcome.detail in ("it ran out of memory", "it exited with status 137")
    assert bench.logs["stdout"] == "start\n"


def test_one_that_hangs_is_removed(bench, base):
    assert boxed(bench, base, "time.sleep(300)", {"seconds": 0.2}).stop_reason == "time_limit"


def test_one_that_cannot_start_is_removed(bench, base):
    with pytest.raises(LabError, match="no-such-program"):
        run(bench, "container", image=base, command=["no-such-program"])


def test_it_can_use_mcp(bench, base):
    text = """
        headers = {"Authorization": "Bearer " + os.environ["MCP_TOKEN"], "Content-Type": "application/json"}
        params = dict(name="submit", arguments=dict(reasoning="by MCP"))
        request = dict(jsonrpc="2.0", id=1, method="tools/call", params=params)
        print(post("/mcp", request, "MCP_SOCKET", Accept="application/json, text/event-stream", **headers))
    """
    assert boxed(bench, base, text, mcp=True).reasoning == "by MCP", bench.logs


def test_a_missing_image_is_an_error_and_no_pull(base, tmp_path):
    with pytest.raises(InputError, match="no image 'absent:1', and we never pull"):
        preflight(spec("container", image="absent:1"), tmp_path)


def test_it_is_removed_when_the_harness_is_killed(base, engine, tmp_path):
    text = f"""if True:
        from tests.agents.support import run
        from tests.ani.support import open_bench
        with open_bench() as bench:
            run(bench, "container", image={base!r}, command=["python3", "-c", "import time; time.sleep(300)"])
    """

    def until(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    with subprocess.Popen(
        [sys.executable, "-c", text], cwd=ROOT, env=os.environ | {"TMPDIR": tmp_path}
    ) as parent:
        try:
            until(engine.client.api.containers)
        finally:
            parent.kill()
    until(lambda: not engine.client.api.containers(all=True))


def _distributions(*names):
    found, waiting = {}, list(names)
    while waiting:
        distribution = metadata.distribution(waiting.pop())
        if found.setdefault(distribution.name, distribution) is distribution:
            needed = map(Requirement, distribution.requires or [])
            waiting += [
                each.name for each in needed if not each.marker or each.marker.evaluate({"extra": ""})
            ]
    return found.values()


@pytest.fixture
def installed(engine, base, tmp_path):
    """An image with our package and, from this environment, the libraries that the agent's loop needs."""
    version = engine.client.containers.run(base, ["python3", "-V"], remove=True, network_mode="none").decode()
    need(version.startswith("Python {}.{}.".format(*sys.version_info)), f"to run on the image's {version}")
    site = "usr/lib/python3/dist-packages"
    with tarfile.open(tmp_path / "site.tar", "w") as archive:
        archive.add(ROOT / "orchestrator", f"{site}/orchestrator")
        for distribution in _distributions("pydantic", "jinja2", "regex"):
            for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                archive.add(distribution.locate_file(name), f"{site}/{name}")
    (tmp_path / "Dockerfile").write_text('ARG BASE\nFROM ${BASE}\nADD site.tar /\nENTRYPOINT ["false"]\n')
    return engine.build(tmp_path, "installed", BASE=base)


def test_a_built_in_agent_runs_in_a_container(bench, installed):
    with Endpoint(Say(calls=[("update_config", "{")]), FIX, SUBMIT) as endpoint:
        outcome = run(bench, "react", image=installed, model=endpoint.model())
    assert (outcome.stop_reason, outcome.rounds, outcome.calls, outcome.prompt_tokens) == (
        "submitted",
        3,
        3,
        300,
    )
    assert outcome.reasoning == RATIONALE
    assert len(bench.entries("prompt")) == 2
    assert bench.solved()


def test_an_off_the_shelf_agent_finds_the_model_and_mcp_on_its_loopback(bench, base, engine, installed):
    engine.client.images.get(installed).tag(*IMAGES["agent"].tag.split(":"))
    text = f"open('notes', 'w'){OFF_THE_SHELF}"
    command = ["python3", "-c", text, "{{MCP_CONFIG}}", "{{TASK_PROMPT}}"]
    keys = {"command": command, "mcp": True, "loopback": True, "empty": ["folder"]}
    with Endpoint(Say("Why.")) as endpoint:
        outcome = run(bench, "container", image=base, model=endpoint.model(), **keys)
    assert (outcome.reasoning, outcome.rounds) == ("Why.", 1), bench.logs


def test_an_image_without_our_package_is_named(bench, base):
    with Endpoint(SUBMIT) as endpoint, pytest.raises(InputError, match="needs this version of netconfbench"):
        run(bench, "react", image=base, model=endpoint.model())
    assert "No module named 'orchestrator'" in bench.logs["stderr"]
