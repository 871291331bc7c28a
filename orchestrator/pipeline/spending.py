"""What trials cost, which follows from their stored tokens, and the cap on a run's total."""

import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from orchestrator.agents import pricing
from orchestrator.agents.specs import AgentSpec, models_of
from orchestrator.errors import InputError
from orchestrator.results.model import Efficiency, Trial


def priced(trial: Trial, spec: AgentSpec) -> Trial:
    """At the agent's prices of today."""

    def at_price(used: Efficiency) -> Efficiency:
        summary = Efficiency(
            prompt_tokens=used.summariser_prompt_tokens, completion_tokens=used.summariser_completion_tokens
        )
        extra = next((pricing.cost(summary, model) for model in models_of(spec)[1:]), None)
        return used.model_copy(update={"cost": cost_of(used, spec), "summariser_cost": extra})

    costs = {"efficiency": at_price(trial.efficiency), "discarded": tuple(map(at_price, trial.discarded))}
    return trial.model_copy(update=costs)


def cost_of(used: Efficiency, spec: AgentSpec) -> float | None:
    models = models_of(spec)
    return pricing.cost(used, models[0]) if models else None


def require_prices(agents: Iterable[AgentSpec]) -> None:
    for spec in agents:
        if any(model.name and model.prices is None for model in models_of(spec)):
            raise InputError(f"a cap on cost needs prices: add `prices` to each model of agent {spec.name!r}")


class Purse:
    """Lets a trial start only if the cap has room for it. One that has started is never cut short.

    Each running trial holds as much as its agent's dearest has cost, or all that is left if that is unknown.
    """

    def __init__(self, cap: float | None, earlier: Iterable[Trial]) -> None:
        self.spent = 0.0
        # Why no more paid trials start.
        self.stopped: str | None = None
        self._cap = cap
        self._dearest: dict[str, float] = {}
        self._held: list[float] = []
        self._changed = threading.Condition()
        for trial in earlier:
            self.pay(trial)

    @contextmanager
    def room_for(self, spec: AgentSpec) -> Iterator[bool]:
        """Waits while the running trials may use up the room."""
        if self._cap is None or not models_of(spec):
            yield True
            return
        held = self._hold(spec.name, self._cap)
        try:
            yield held is not None
        finally:
            with self._changed:
                if held is not None:
                    self._held.remove(held)
                self._changed.notify_all()

    def pay(self, trial: Trial, before: float = 0) -> None:
        """`before` is the part of its cost that has been counted already."""
        with self._changed:
            self.spent += trial.spent - before
            if trial.scores and (cost := trial.efficiency.cost):
                self._dearest[trial.agent] = max(cost, self._dearest.get(trial.agent, 0))

    def watch(self, trial: Trial, spec: AgentSpec) -> None:
        """A cap that cannot be measured is not kept."""
        used = trial.efficiency
        if self._cap is not None and models_of(spec) and used.rounds and used.cost is None:
            self.stopped = f"the endpoint of {spec.name!r} counts no tokens, so no cap can be kept"

    def _hold(self, agent: str, cap: float) -> float | None:
        with self._changed:
            while not self.stopped:
                left, known = cap - self.spent, self._dearest.get(agent)
                if left <= 0 or (known or 0) > left:
                    self.stopped = f"the cap on cost, {cap:g}, has no room for another trial"
                elif not self._held or math.fsum([*self._held, known or left]) <= left:
                    self._held.append(known or left)
                    return self._held[-1]
                else:
                    self._changed.wait()
            return None
