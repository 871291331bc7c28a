"""A link whose process is starved must not pass for a queue."""

import contextlib
import threading

import psutil
import pytest

from orchestrator.errors import LabError
from orchestrator.evaluation.testcases import evaluate
from orchestrator.lab.launch import open_lab
from tests.lab.gns3.support import engine, on_gns3, server_container
from tests.labs import make_task

pytestmark = pytest.mark.gns3


@contextlib.contextmanager
def starving(lab):
    rows = server_container(lab.project.controller).top()["Processes"]
    relay = psutil.Process(int(next(row[1] for row in rows if "relay.py" in row[-1])))
    over = threading.Event()

    def stutter():
        while not over.wait(0.02):
            relay.suspend()
            over.wait(0.3)
            relay.resume()

    thread = threading.Thread(target=stutter)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def test_a_starved_link_gives_an_error_and_not_a_delay():
    engine()
    flow = {"from": "R1", "to": "10.0.0.2", "port": 9, "offered_kbps": 300, "delay_ms": {"max": 30}}
    task = make_task(
        ["R1 Gi0/0 <-> R2 Gi0/0"],
        {f"R{number}": f"interface Gi0/0\n ip address 10.0.0.{number} 255.255.255.0" for number in (1, 2)},
        testcases=[{"name": "It is prompt", "probes": [{"flows": [flow]}]}],
    )
    with open_lab(task, on_gns3()) as lab:
        assert evaluate(lab, task).solved
        with starving(lab), pytest.raises(LabError, match="too busy"):
            evaluate(lab, task)
