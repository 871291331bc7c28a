import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from orchestrator.errors import InputError
from orchestrator.pipeline.executors import dask
from orchestrator.results.stored import open_run
from tests.pipeline.support import (
    NOOP,
    QUIET,
    REFERENCE,
    ROUTE,
    all_end,
    descendants,
    events,
    eventually,
    run,
    scripted,
    started,
    verdicts,
    write_pipeline,
)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [Path(sys.executable).with_name("dask"), *arguments, "--host", "127.0.0.1"]
            options = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen([*command, *options], cwd=tmp_path))
            stack.callback(process.kill)
            return process

        announcement = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", announcement)
        eventually(lambda: announcement.exists() and announcement.read_text().endswith("}"), "a scheduler")
        address = json.loads(announcement.read_text())["address"]
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        yield address, [start("worker", address, *options) for _ in range(2)]


def test_a_killed_workers_trial_runs_again_and_verdicts_equal_the_local_ones(cluster, tmp_path):
    address, workers = cluster
    gate, folder = tmp_path / "gate", tmp_path / "mine"
    folder.mkdir()
    waiting = f"while not os.path.exists({str(gate)!r}): time.sleep(0.05)"
    script = scripted("", ("update-cfg", {"device": "R1", "commands": [ROUTE]}), then=waiting)["command"][-1]
    (folder / "agent.py").write_text(script)
    agents = [{"name": "mine", "kind": "command", "command": [sys.executable, "agent.py"]}, REFERENCE, NOOP]
    path = write_pipeline(folder, agents=agents, executor={"kind": "dask", "address": address})
    out = tmp_path / "run"

    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(run, path, out)
        try:
            transcripts = "trials/*/mine/*/transcript.jsonl"
            eventually(lambda: running.done() or list(out.glob(transcripts)), "a transcript from the cluster")
            # The workers have their own copy, as they would on another machine.
            (folder / "agent.py").unlink()
            [busy] = [w for w in workers if any("agent.py" in _arguments(p) for p in descendants(w.pid))]
            family = descendants(busy.pid)
            busy.kill()
            all_end(family)
        finally:
            gate.touch()
        results = running.result()

    begun = [event["agent"] for event in events(out, "stage") if event["stage"] == "assignment"]
    assert sorted(begun) == ["mine", "mine", "noop", "reference"]
    assert len(open_run(out).artefacts(results.trials[0]).transcript) == 1
    (folder / "agent.py").write_text(script)
    assert verdicts(results) == verdicts(run(write_pipeline(folder, agents=agents), tmp_path / "local"))
    assert [trial.solved for trial in results.trials] == [True, True, False]


def _arguments(process):
    return process.as_dict(["cmdline"])["cmdline"] or [] if process.is_running() else []


def test_a_bad_address_is_bad_input():
    with pytest.raises(InputError, match="no Dask scheduler answers at nonsense://"):
        dask.DaskExecutor("nonsense://127.0.0.1:1")


@pytest.mark.long
def test_ctrl_c_stops_a_run_on_a_cluster(cluster, tmp_path):
    executor, out = {"kind": "dask", "address": cluster[0]}, tmp_path / "run"
    path = write_pipeline(tmp_path, agents=[scripted("slow", then="time.sleep(500)")], executor=executor)
    with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
        eventually(lambda: "execution" in [event["stage"] for event in events(out, "stage")], "the agent")
        assert orchestrator.signal(signal.SIGINT) == 130
    assert (open_run(out).results.trials, open_run(out).results.pending) == ((), 1)
