"""Real labs for any test, from a few links and configs.

with boot(["R1 Gi0/0 <-> R2 Gi0/0"], {"R1": "...", "R2": "..."}) as lab:
    configure(lab, "R1", "ip route 192.0.2.0 255.255.255.0 10.0.0.2")
    assert "192.0.2.0" in show(lab, "R1", "show ip route")
"""

import contextlib
import functools
import re
import textwrap

from orchestrator.lab.embedded import machine
from orchestrator.lab.launch import open_lab
from orchestrator.lab.requirements import refused_lines
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task
from tests.support import need


@functools.cache
def _problems():
    return [str(finding) for finding in machine.findings() if finding.blocks]


def need_lab():
    need(not _problems(), "; ".join(_problems()))


def make_task(links, configs=None, kinds=None, **keys):
    """Nodes are those that the links, configs and kinds name. Configs may be indented."""
    configs = {node: textwrap.dedent(text) for node, text in (configs or {}).items()}
    linked = [end.strip().rpartition(" ")[0] for link in links for end in link.split("<->")]
    nodes = list(dict.fromkeys([*linked, *configs, *(kinds or {})]))
    device = next(node for node in nodes if (kinds or {}).get(node) != "switch")
    testcase = {"name": "It runs", "device": device, "commands": ["show version"], "expected_output": "IOS"}
    topology = {"nodes": nodes, "links": list(links), "kinds": kinds or {}}
    defaults = {"intents": ["None."], "testcases": [testcase]}
    return Task.model_validate({**defaults, "topology": topology, "startup_configs": configs, **keys})


def boot(links, configs=None, kinds=None, **settings):
    """A lab that has not settled yet. Every line of the configs must be taken."""
    need_lab()
    task = make_task(links, configs, kinds)
    assert not refused_lines(task), refused_lines(task)
    return open_lab(task, LabSettings(**settings))


def configure(lab, device, text):
    """Enter lines in global configuration mode. Every one must be taken."""
    with contextlib.closing(lab.terminal(device)) as terminal:
        for line in ["configure terminal", *textwrap.dedent(text).strip().splitlines(), "end"]:
            reply = terminal.send(line)
            assert reply.error is None, f"{device}: {line}\n{reply.output}"


def show(lab, device, command):
    """The output of an exec command, once the lab has settled."""
    assert lab.settle(), "the lab did not settle"
    with contextlib.closing(lab.terminal(device)) as terminal:
        reply = terminal.send(command)
    assert reply.error is None, f"{device}: {command}\n{reply.output}"
    return reply.output


def pings(lab, device, target):
    """Whether every echo is answered. `target` may go on with options, such as `source Loopback0`."""
    return re.search(r"Success rate is (\d+)", show(lab, device, f"ping {target}"))[1] == "100"


def link(text):
    """The Link for `lab.set_link`, from its text."""
    return make_task([text]).topology.links[0]
