"""What the ladder costs: generating an instance, the reference's trial on it, and checking its invariants.

    python benchmarks/ladder.py [TASK]...

By default, levels 1 and 4 of each family. Name "ladder/*-8" for the top, which takes far longer.
"""

import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from unittest.mock import patch

import psutil

from orchestrator.agents.reference import Reference
from orchestrator.episode import monitor
from orchestrator.episode.conditions import Conditions
from orchestrator.episode.episode import Episode
from orchestrator.hosting.attempts import job_for
from orchestrator.ladder import catalog

# Reading the memory of hundreds of daemons takes processor time too.
SECONDS_BETWEEN_SAMPLES = 5


def megabytes():
    """The proportional set size of this process and its labs."""
    own, total = psutil.Process(), 0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


@contextmanager
def monitoring():
    """Adds up the seconds of settling after each write, and of checking the invariants then."""
    seconds, evaluate = Counter(), monitor.evaluate

    def timed(lab, *arguments, **keys):
        started = time.monotonic()
        lab.settle()
        settled = time.monotonic()
        found = evaluate(lab, *arguments, **keys)
        seconds.update(settling=settled - started, checking=time.monotonic() - settled)
        return found

    with patch.object(monitor, "evaluate", timed):
        yield seconds


def measure(rung):
    """On the first seed that is not to be declined, since declining costs next to nothing."""
    for seed in count():
        started = time.process_time()
        task = rung.at(seed)
        generating = time.process_time() - started
        if not task.decline:
            break
    samples, done = [megabytes()], threading.Event()

    def watch():
        while not done.wait(SECONDS_BETWEEN_SAMPLES):
            samples.append(megabytes())

    threading.Thread(target=watch, daemon=True).start()
    episode = Episode(job_for(rung, seed, "reference", Conditions()))
    with monitoring() as monitored:
        trial = episode.play(Reference(task.ground_truth_configs[0]).run).trial
    done.set()
    if not trial.solved:
        verdicts = (*trial.testcases, *trial.guards, *trial.invariants)
        seen = [each.seen for each in verdicts if each.status == "fail"]
        sys.exit(f"{rung.id} at seed {seed} was not solved: {trial.reason or seen}")
    stages = ", ".join(f"{name} {seconds:.0f}" for name, seconds in trial.stages.items() if seconds >= 0.5)
    print(
        f"{rung.id}, seed {seed}: generated in {generating:.1f} s; the trial took "
        f"{sum(trial.stages.values()):.0f} s ({stages}) and {max(samples):.0f} MB"
        + "".join(f"; {name} {seconds:.1f} s" for name, seconds in monitored.items()),
        flush=True,
    )


if __name__ == "__main__":
    for each in catalog.select(sys.argv[1:] or ["ladder/*-[14]"]):
        measure(each)
