"""How long whole runs take, through the command as a user gives it.

Usage: suite.py [help] [stages] [growth] [full] [clocks] [scoring]. The last three run only if named.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from orchestrator.results.model import Trial
from orchestrator.results.stored import open_run

COMMAND = Path(sys.executable).with_name("netconfbench")
# The commit that holds suite 1.0.
FIRST_SUITE = "9a5dfd3"
SUITE = {
    "tasks": ["*"],
    "agents": [{"name": "reference", "kind": "reference"}],
}


@dataclass(frozen=True)
class Run:
    seconds: float
    # Of the whole machine, since nobody is told what a lab's daemons used once it has gone.
    cpu_seconds: float
    # Of the largest process, which is the orchestrator.
    peak_mb: float
    trials: tuple[Trial, ...]

    def __str__(self) -> str:
        solved = sum(bool(trial.solved) for trial in self.trials)
        median = statistics.median(sum(trial.stages.values()) for trial in self.trials)
        return (
            f"{len(self.trials)} trials, {solved} solved: {self.seconds:.1f} s, "
            f"{self.cpu_seconds:.0f} CPU s, median trial {median:.1f} s, peak {self.peak_mb:.0f} MB"
        )

    def shares(self) -> str:
        spent = sum((Counter(trial.stages) for trial in self.trials), Counter())
        return ", ".join(f"{name} {seconds / spent.total():.0%}" for name, seconds in spent.most_common(4))


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.softirq


def run(pipeline: dict[str, object] | str, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as name:
        out, file = Path(name, "run"), Path(name, "pipeline.json")
        file.write_text(json.dumps(pipeline))
        command = [COMMAND, "run", pipeline if isinstance(pipeline, str) else file, "--out", out, *options]
        with Path(name, "log").open("w+") as log:
            started, busy = time.monotonic(), busy_seconds()
            process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"MODEL": ""})
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.monotonic() - started, status
            if status:
                log.seek(0)
                print(log.read(), file=sys.stderr)
        return Run(seconds, busy_seconds() - busy, usage.ru_maxrss / 1024, open_run(out).results.trials)


def verdicts(trial: Trial) -> tuple[object, ...]:
    return trial.task, trial.agent, *(each.status for each in (*trial.testcases, *trial.guards))


def report(differing: list[Trial], total: int) -> None:
    print(f"equal verdicts: {total - len(differing)} of {total}")
    for trial in differing:
        failed = [each for each in (*trial.testcases, *trial.guards) if each.status != "pass"]
        print(f"  {trial.task}, {trial.agent}: {trial.reason or failed}")


def help_time() -> None:
    def once() -> float:
        started = time.monotonic()
        subprocess.run([COMMAND, "--help"], stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - started

    print(f"--help: {statistics.median(once() for _ in range(9)):.2f} s, the median of 9")


def stages() -> None:
    print(f"the suite: {run(SUITE)}")
    alone = run(SUITE, "--jobs", "1")
    print(f"one at a time: {alone}\n  {alone.shares()}")
    times = {name: [trial.stages[name] for trial in alone.trials] for name in alone.trials[0].stages}
    times["whole trial"] = [sum(trial.stages.values()) for trial in alone.trials]
    for name, seconds in times.items():
        print(f"  {name:12} median {statistics.median(seconds):6.3f} s, most {max(seconds):6.3f} s")
    for trial in sorted(alone.trials, key=lambda trial: -sum(trial.stages.values()))[:3]:
        print(f"  slowest: {trial.task} {trial.stages}")


def growth() -> None:
    once, tenfold = run(SUITE), run(SUITE | {"repeats": 10})
    print(f"once: {once}\nten repeats: {tenfold}")
    first = set(map(verdicts, once.trials))
    report([trial for trial in tenfold.trials if verdicts(trial) not in first], len(tenfold.trials))


def full() -> None:
    result = run("full")
    print(f"full.yaml without a model: {result}\n  {result.shares()}")
    print(f"  solved: {dict(Counter(trial.agent for trial in result.trials if trial.solved))}")


def clocks() -> None:
    both = SUITE | {"agents": [*SUITE["agents"], {"name": "noop", "kind": "noop"}]}
    # On the real clock a trial mostly waits.
    fast, real = run(both), run(both | {"lab": {"clock": "real"}}, "--jobs", "80")
    print(f"fast clock: {fast}\nreal clock: {real}")
    pairs = zip(fast.trials, real.trials, strict=True)
    report([second for first, second in pairs if verdicts(first) != verdicts(second)], len(real.trials))


def scoring() -> None:
    """Today's tasks against suite 1.0's, with today's code."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", FIRST_SUITE, "tasks"], check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        suites = {"suite 1.0": SUITE | {"tasks": [f"{folder}/tasks"]}, "today's": SUITE}
        runs = {name: run(suite | {"metrics": ["testcase"]}, "--jobs", "2") for name, suite in suites.items()}
    seconds = []
    for name, result in runs.items():
        times = {trial.task: trial.stages["testcases"] for trial in result.trials}
        seconds.append(sum(times.values()))
        slowest = ", ".join(f"{task} {times[task]:.0f} s" for task in sorted(times, key=times.get)[:-9:-1])
        print(f"{name}: {result}\n  scoring {seconds[-1]:.0f} s; slowest: {slowest}")
    print(f"scoring takes {seconds[1] / seconds[0]:.2f} times as long")


PARTS = {"help": help_time} | {part.__name__: part for part in (stages, growth, full, clocks, scoring)}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start")
    for part in sys.argv[1:] or ("help", "stages", "growth"):
        PARTS[part]()
