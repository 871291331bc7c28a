"""The Gymnasium environment. Importing this registers `NetConfBench-v0`. See docs/harnesses.md."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium

from netconfbench._spaces import JsonText
from orchestrator import api

_LONGEST_ACTION = 1 << 16
_LONGEST_OBSERVATION = 1 << 21


class NetConfBenchEnv(gymnasium.Env[str, str]):
    """An action is an ANI request as JSON, and an observation is its reply."""

    def __init__(
        self,
        tasks: str | Path | Sequence[str | Path] = "*",
        seeds: Sequence[int] = (0,),
        steps: int | None = None,
        out: str | Path | None = None,
        agent: str = "gymnasium",
    ) -> None:
        self.action_space = JsonText(_LONGEST_ACTION)
        self.observation_space = JsonText(_LONGEST_OBSERVATION)
        references = [tasks] if isinstance(tasks, str | Path) else tasks
        self._tasks = {task.id: task for task in api.load_tasks(*references)}
        if not self._tasks or not seeds:
            raise api.InputError("give at least one task and one seed")
        self._seeds, self._steps, self._out, self._agent = seeds, steps, out, agent
        self._lab: api.Lab | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """`seed` seeds the draw of a task and its variant. `options` may name the `task` and its `seed`."""
        super().reset(seed=seed)
        drawn: dict[str, Any] = {
            "task": list(self._tasks)[self.np_random.integers(len(self._tasks))],
            "seed": self._seeds[int(self.np_random.integers(len(self._seeds)))],
        } | (options or {})
        if drawn["task"] not in self._tasks:
            raise api.InputError(f"{drawn['task']!r} is not among this environment's tasks")
        task = api.load_task(self._tasks[drawn["task"]], seed=drawn["seed"])
        steps = task.steps if self._steps is None else self._steps
        # Closing a lab that records writes the whole report, so a lab is kept while its budget fits.
        if self._lab and self._lab.briefing["limits"]["steps"] == steps:
            self._lab.reset(task)
        else:
            self.close()
            self._lab = api.open_lab(task, steps=steps, out=self._out, agent=self._agent)
        return _observation(self._lab.briefing), {"task": task.id, "seed": task.seed}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if self._lab is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        lab, (method, params) = self._lab, _request(action)
        repeated = lab.done
        observation = _observation(lab.call(method, **params))
        if not lab.done:
            return observation, 0.0, False, False, {}
        score, submitted = lab.score(), lab.stop_reason == "submitted"
        info = {"testcase": score.testcase, "solved": score.solved, "stop_reason": lab.stop_reason}
        return observation, 0.0 if repeated else score.reward, submitted, not submitted, info

    def close(self) -> None:
        lab, self._lab = self._lab, None
        if lab:
            lab.close()


def _request(action: str) -> tuple[str, dict[str, Any]]:
    """Text that is no request is taken for a method's name, so it costs a step and gets the list of them."""
    try:
        request = json.loads(action)
    except (ValueError, RecursionError):
        return action, {}
    if not isinstance(request, dict):
        return action, {}
    method, params = request.get("method"), request.get("params") or {}
    return (method, params) if isinstance(method, str) and isinstance(params, dict) else (action, {})


def _observation(reply: dict[str, Any]) -> str:
    text = json.dumps(reply)
    if len(text) <= _LONGEST_OBSERVATION:
        return text
    # Quoting at most doubles it.
    return json.dumps({"cut_short": text[: _LONGEST_OBSERVATION // 3]})


gymnasium.register("NetConfBench-v0", entry_point=f"{__name__}:NetConfBenchEnv")
