"""Whatever dies, a trial is an error or is retried. It is never a false score, and nothing is left."""

import os
import random
import signal
import time
from collections import Counter

import psutil
import pytest

from orchestrator.agents.create import create
from orchestrator.episode.episode import Episode
from orchestrator.episode.record import Stage
from orchestrator.lab.embedded.namespaces import PROCESS_NAME
from orchestrator.pipeline.executors.local import LocalExecutor
from orchestrator.pipeline.executors.pool import ATTEMPTS, Pool
from orchestrator.pipeline.model import load_pipeline
from orchestrator.pipeline.plan import Selection, make_plan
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
    kill,
    kill_lab,
    named,
    netconfbench,
    run,
    scripted,
    started,
    task,
    verdicts,
    write_pipeline,
)

STAGES = ("assignment", "setup", "execution", "reasoning", "export", "testcases", "teardown")


def stages(*always, among=STAGES):
    return [stage if stage in always else pytest.param(stage, marks=pytest.mark.long) for stage in among]


@pytest.mark.parametrize("stage", stages("execution", "testcases", among=STAGES[2:]))
def test_the_lab_dies(tmp_path, stage):
    path = write_pipeline(tmp_path, agents=[REFERENCE])
    [planned] = make_plan(load_pipeline(str(path)), Selection()).trials
    others, lab = set(descendants()), set()

    def strike(message):
        if message == Stage(stage):
            [own] = named(PROCESS_NAME, others)
            lab.update([own, *descendants(own.pid)])
            kill(own)

    agent = create(planned.contestant.spec, tmp_path, planned.job.entry, 0)
    completed = Episode(planned.job, strike).play(agent.run)
    trial = completed.trial
    if stage == "execution":
        assert (trial.status, trial.scores) == ("error", None)
        assert "fault in NetConfBench" not in trial.reason
    else:
        assert trial.solved and ROUTE in completed.artefacts.final["R1"]
        assert [mark.text[:9] for mark in trial.marks] == ["by replay"] * (stage != "teardown")
        assert [entry.method for entry in completed.artefacts.transcript] == ["update-cfg", "submit"]
    all_end(lab)


def test_a_trial_whose_lab_dies_while_booting_is_tried_again(tmp_path):
    path = write_pipeline(tmp_path, agents=[REFERENCE], lab={"clock": "real"})
    out = tmp_path / "run"
    with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
        others = set(descendants()) - set(descendants(orchestrator.pid))
        eventually(lambda: named("ospfd", others), "a routing daemon")
        kill_lab(others)
        assert orchestrator.wait(240) == 0
    [trial] = open_run(out).results.trials
    assert trial.solved and [mark.text[:14] for mark in trial.marks] == ["from the start"]


class Assassin(LocalExecutor):
    """Kills its one worker, so many times, on hearing of a stage."""

    def __init__(self, stage, times):
        super().__init__(["orchestrator.pipeline.trial"])
        self.stage, self.times, self.doomed = stage, times, []

    def run(self, work, emit):
        def hear(message):
            emit(message)
            if message == Stage(self.stage) and self.times:
                self.times -= 1
                self.doomed += descendants(self._supervisor.pid)
                psutil.Process(self._supervisor.pid).children()[0].kill()

        return super().run(work, hear)


@pytest.mark.parametrize("stage", stages("execution"))
def test_a_worker_dies(tmp_path, stage):
    executor = Assassin(stage, times=1)
    [trial] = run(write_pipeline(tmp_path, agents=[REFERENCE]), tmp_path / "run", pool=Pool(executor)).trials
    assert trial.solved and executor.doomed
    transcript = open_run(tmp_path / "run").artefacts(trial).transcript
    assert [entry.method for entry in transcript].count("update-cfg") == 1
    all_end(executor.doomed)


def test_a_trial_that_keeps_losing_its_worker_is_an_error(tmp_path):
    pool = Pool(Assassin("setup", times=ATTEMPTS))
    [trial] = run(write_pipeline(tmp_path, agents=[NOOP]), tmp_path / "run", pool=pool).trials
    assert (trial.status, trial.scores) == ("error", None)
    assert "lost 3 times" in trial.reason


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("stage", stages("setup"))
def test_the_orchestrator_is_stopped(tmp_path, stage, number):
    path, out = write_pipeline(tmp_path, agents=[REFERENCE], repeats=50), tmp_path / "run"
    with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
        eventually(lambda: stage in [event["stage"] for event in events(out, "stage")], stage)
        assert orchestrator.signal(number) == (130 if number == signal.SIGINT else -number)
    assert all(trial.solved for trial in open_run(out).results.trials)
    assert (out / "report.html").exists() == (number == signal.SIGINT)


def test_a_transcript_is_saved_as_it_goes_and_a_second_process_is_turned_away(tmp_path):
    slow = scripted("slow", ("update-cfg", {"device": "R1", "commands": [ROUTE]}), then="time.sleep(300)")
    path, out = write_pipeline(tmp_path, agents=[slow]), tmp_path / "run"
    with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
        eventually(lambda: any(ROUTE in file.read_text() for file in out.rglob("transcript.jsonl")), "a call")
        second = netconfbench("run", path, "--out", out)
        assert (second.returncode, orchestrator.poll()) == (2, None)
        assert "another process is writing" in second.stderr
        orchestrator.signal(signal.SIGKILL)
    assert open_run(out).results.pending == 1


def test_a_run_killed_at_five_moments_and_resumed_equals_an_unbroken_one(tmp_path):
    path, out = write_pipeline(tmp_path, repeats=5, executor={"jobs": 2}), tmp_path / "run"
    chance, saved = random.Random(7), {}

    def note_saved():
        # A trial that had run to completion twice would have another file.
        for file in out.glob("trials/*/*/*[0-9a-f]/trial.json"):
            assert saved.setdefault(file, file.read_text()) == file.read_text()

    for _ in range(5):
        moment = len(events(out)) + chance.randint(1, 22)
        with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
            eventually(lambda: len(events(out)) >= moment or orchestrator.poll() == 0, "the moment")  # noqa: B023
            time.sleep(chance.random() / 20)
            if orchestrator.poll() is None:
                orchestrator.signal(signal.SIGKILL)
        note_saved()
    resumed = run(path, out)
    note_saved()
    assert len(saved) == 10
    assert (
        max(Counter((event["agent"], event["repeat"]) for event in events(out, "trial ended")).values()) == 1
    )
    assert verdicts(resumed) == verdicts(run(path, tmp_path / "unbroken"))


@pytest.mark.long
def test_a_thousand_trials_grow_neither_memory_nor_descriptors(tmp_path):
    config = "interface Gi0/0\n ip address 192.0.2.1 255.255.255.252\n"
    small = task(startup_configs={"R1": config})
    path, out = write_pipeline(tmp_path, small, repeats=500), tmp_path / "run"
    readings = {}
    with started("run", path, "--out", out, scratch=tmp_path / "tmp", **QUIET) as orchestrator:
        for mark in (200, 950):
            while len(list(out.glob("trials/*/*/*/trial.json"))) < mark:
                assert orchestrator.poll() is None
                time.sleep(2)
            [supervisor] = psutil.Process(orchestrator.pid).children()
            lasting = [psutil.Process(orchestrator.pid), supervisor, *supervisor.children()]
            readings[mark] = {process.pid: _least_held(process) for process in lasting}
        assert orchestrator.wait(3600) == 0
    print(f"(MiB, descriptors) by process, on {os.cpu_count()} cores: {readings}")
    assert readings[200].keys() == readings[950].keys()
    for (memory, descriptors), (later_memory, later_descriptors) in zip(
        readings[200].values(), readings[950].values(), strict=True
    ):
        assert later_memory < memory + 8 and later_descriptors <= descriptors + 2
    assert [trial.solved for trial in open_run(out).results.trials] == [True] * 500 + [False] * 500


def _least_held(process):
    """A trial in progress holds descriptors of its own, so take the least of many readings."""
    counts = [time.sleep(0.01) or process.num_fds() for _ in range(150)]
    return process.memory_info().rss >> 20, min(counts)
