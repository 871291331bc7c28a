"""What the tests of runs share: small tasks, ways to run them, and a watch on what they leave."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import yaml

from orchestrator.curation import harvesting
from orchestrator.pipeline import runner
from orchestrator.pipeline.model import load_pipeline
from orchestrator.pipeline.plan import Selection, make_plan
from orchestrator.pipeline.workers import open_pool
from orchestrator.results.folder import RunFolder
from tests.support import COMMAND

REFERENCE = {"name": "reference", "kind": "reference"}
NOOP = {"name": "noop", "kind": "noop"}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
ROUTE = "ip route 203.0.113.0 255.255.255.252 192.0.2.2"


def task(**changes):
    """R1 lacks a route to R2's loopback. OSPF runs between them, so that there are daemons."""

    def config(name, address):
        return (
            f"hostname {name}\ninterface Gi0/0\n ip address {address} 255.255.255.252\n"
            " ip ospf network point-to-point\nrouter ospf 1\n network 192.0.2.0 0.0.0.3 area 0\n"
        )

    loopback = "interface Loopback0\n ip address 203.0.113.1 255.255.255.252\n"
    return {
        "task_name": "static",
        "intents": ["R1: reach R2's Loopback0 network."],
        "topology": {"nodes": ["R1", "R2"], "links": ["R1 Gi0/0 <-> R2 Gi0/0"]},
        "startup_configs": {"R1": config("R1", "192.0.2.1"), "R2": config("R2", "192.0.2.2") + loopback},
        "ground_truth_configs": [
            {
                "solution_id": "model-0001",
                "configs": {"R1": [ROUTE]},
                "reasoning": "R1 needs a static route to R2's loopback network, with R2 as the next hop.",
                "provenance": "model-authored",
            }
        ],
        "testcases": [
            {
                "name": "R1 has the route",
                "device": "R1",
                "expected_result": {"prefix": "203.0.113.0/30"},
            }
        ],
    } | changes


def filtered_task():
    """Its testcase pings R2 through a list that counts the packets. Its guard is a route of R1."""
    data = task(
        testcases=[{"name": "R2 is reached", "probes": [{"from": "R1", "to": "192.0.2.2"}]}],
        guards=[{"name": "R1 stays", "device": "R1", "expected_result": {"prefix": "198.51.100.0/24"}}],
    )
    data["startup_configs"]["R1"] += "ip route 198.51.100.0 255.255.255.0 Null0\n"
    data["startup_configs"]["R2"] += (
        "ip access-list extended IN\n permit icmp any any\n deny ip any any\n"
        "interface Gi0/0\n ip access-group IN in\nno router ospf 1\n"
    )
    data["startup_configs"]["R1"] += "no router ospf 1\n"
    return data


def scripted(name, *requests, then=""):
    """A `command` agent that sends these (method, params), and then runs some Python."""
    script = f"""
import json, os, socket, time
connection = socket.socket(socket.AF_UNIX)
connection.connect(os.environ["ANI_SOCKET"])
replies = connection.makefile()
for method, params in {requests!r}:
    connection.sendall(json.dumps({{"method": method, "params": params}}).encode() + b"\\n")
    replies.readline()
{then}
"""
    return {"name": name, "kind": "command", "command": [sys.executable, "-S", "-c", script]}


def write_pipeline(folder, task_data=None, **keys):
    (folder / "static.json").write_text(json.dumps(task_data or task()))
    defaults = {"tasks": ["static.json"], "agents": [REFERENCE, NOOP], "metrics": ["testcase", "command"]}
    path = folder / "pipeline.yaml"
    path.write_text(yaml.safe_dump(defaults | keys))
    return path


def run(path, out, selection=None, pool=None, replace=False):
    """As `netconfbench run`, in this process."""
    source = load_pipeline(str(path))
    plan = make_plan(source, selection or Selection())
    with pool or open_pool(source.pipeline.executor, source.pipeline.lab) as pool, RunFolder(out) as folder:
        runner.execute(plan, folder, pool, replace=replace)
        if source.pipeline.harvest:
            harvesting.harvest_run(folder, pool, source.pipeline.lab)
        return folder.stored.results


def netconfbench(*arguments, **options):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)


@contextmanager
def started(*arguments, scratch, **options):
    """The command in the background. At the end, nothing that it started or wrote to TMPDIR may be left."""
    scratch.mkdir(exist_ok=True)
    # A shell starts background jobs deaf to SIGINT, and their children inherit that.
    command = ["env", "--default-signal=INT", f"TMPDIR={scratch}", COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **options) as process:
        family = set()

        def signal(number):
            family.update(descendants(process.pid))
            process.send_signal(number)
            return process.wait(120)

        process.signal = signal
        try:
            yield process
        finally:
            process.kill()
    all_end(family)
    eventually(lambda: not any(scratch.iterdir()), f"the removal of {[*scratch.iterdir()]}", 30)


def events(out, name=None):
    path = out / "events.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [event for event in map(json.loads, lines) if name in (None, event["event"])]


def verdicts(results):
    return {(t.task, t.agent, t.seed, t.repeat): (t.status, t.scores, t.testcases) for t in results.trials}


def descendants(pid=None):
    return psutil.Process(pid).children(recursive=True)


def eventually(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.02)
    return value


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def all_end(processes):
    eventually(lambda: not any(map(alive, processes)), f"the end of {processes}")


def named(name, others):
    found = []
    for process in set(descendants()) - others:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.name() == name)
    return found


def labs(others):
    """The own process of each lab that has started since `others` were listed."""
    found = []
    for process in set(descendants()) - others:
        with suppress(psutil.NoSuchProcess):
            # Between them stands the template that labs are forked from.
            found += [process] * ([each.name() for each in process.parents()[1:2]] == ["unshare"])
    return found


def kill_lab(others):
    kill(labs(others)[0])


def kill(process):
    doomed = [process, *descendants(process.pid)]
    process.kill()
    all_end(doomed)
