"""Episodes a minute through Gymnasium, on one core and on two.

    python benchmarks/episodes.py [TASK] [ROUNDS]

An episode boots the task, enters its first solution, submits and is scored. Two environments share each core.
"""

import json
import os
import sys
import time

import gymnasium

import netconfbench.gymnasium  # noqa: F401
from orchestrator.task import catalog


def measure(task, cores, rounds):
    solution = catalog.load(task).task.ground_truth_configs[0]
    requests = [
        {"method": "update-cfg", "params": {"device": device, "commands": commands}}
        for device, commands in solution.configs.items()
    ]
    os.sched_setaffinity(0, cores)
    envs = gymnasium.make_vec("NetConfBench-v0", 2 * len(cores), "async", tasks=task)
    try:
        started = time.perf_counter()
        for _ in range(rounds):
            envs.reset()
            for request in [*requests, {"method": "submit"}]:
                rewards = envs.step((json.dumps(request),) * envs.num_envs)[1]
            if not (rewards == 1).all():
                sys.exit(f"{task} was not solved: {rewards}")
        return 60 * rounds * envs.num_envs / (time.perf_counter() - started)
    finally:
        envs.close()


def main(task="routing/static-backup", rounds="10"):
    available = sorted(os.sched_getaffinity(0))
    for count in (1, 2)[: len(available)]:
        rate = measure(task, available[:count], int(rounds))
        print(f"{task}, {count} of {len(available)} cores: {rate:.0f} episodes a minute", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
