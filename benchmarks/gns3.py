"""How much faster the fast clock is than the real one and than GNS3: the reference agent on ten tasks.

It takes about 20 minutes, and runs only where DOCKER_HOST names an engine, as under `make perf-gns3`.
"""

import os
import statistics
import sys

from suite import SUITE, Run, run, verdicts

from orchestrator.task import catalog

COUNT = 10
# On the real clock a trial mostly waits, so all run at once.
LABS = {
    "fast clock": ({}, 1),
    "real clock": ({"clock": "real"}, COUNT),
    "GNS3": ({"backend": "gns3"}, COUNT),
}


def sample() -> list[str]:
    """Evenly spaced through the easy and medium tasks, so that none is picked for its timers."""
    names = sorted(entry.id for entry in catalog.select(["*/*"]) if entry.task.difficulty != "hard")
    return [names[number * len(names) // COUNT] for number in range(COUNT)]


def measure(name: str) -> Run:
    lab, jobs = LABS[name]
    load = os.getloadavg()[0]
    result = run(SUITE | {"tasks": sample(), "metrics": ["testcase"], "lab": lab}, "--jobs", str(jobs))
    print(f"{name}, {jobs} at a time, load {load:.1f} before and {os.getloadavg()[0]:.1f} after: {result}")
    return result


def row(label: str, fast: float, real: float, gns3: float) -> None:
    print(f"{label:32}{fast:12.1f}{real:12.1f}{gns3:12.1f}{real / fast:12.1f}{gns3 / fast:12.1f}")


def main() -> None:
    runs = [measure(name) for name in LABS]
    if any(list(map(verdicts, each.trials)) != list(map(verdicts, runs[0].trials)) for each in runs):
        sys.exit("the labs gave different verdicts, so their times cannot be compared")
    seconds = [[sum(trial.stages.values()) for trial in each.trials] for each in runs]
    print(f"{'seconds':32}" + "".join(f"{name:>12}" for name in (*LABS, "real/fast", "GNS3/fast")))
    for trial, *times in zip(runs[0].trials, *seconds, strict=True):
        row(trial.task, *times)
    row("the median trial", *map(statistics.median, seconds))
    row("all trials, added up", *map(sum, seconds))
    row("the whole command", *(each.seconds for each in runs))


if __name__ == "__main__":
    if os.environ.get("DOCKER_HOST"):
        main()
    else:
        print("Not run: it needs a Docker engine with our images. `make perf-gns3` starts one, and runs it.")
