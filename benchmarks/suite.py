"""How long whole runs take, through the command as a user gives it.

Usage: suite.py [help] [stages] [growth] [full] [clocks]. The last two take minutes, and run only if named.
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


PARTS = {"help": help_time, "stages": stages, "growth": growth, "full": full, "clocks": clocks}

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(PARTS):
        sys.exit(__doc__)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start")
    for part in sys.argv[1:] or ("help", "stages", "growth"):
        PARTS[part]()
