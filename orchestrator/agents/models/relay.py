"""An agent's side of the gateway: it applies the trial's budget, and answers as an HTTP endpoint would."""

import json
import threading
from collections.abc import Mapping
from dataclasses import replace

from orchestrator.agents.models.gateway import Answer, Gateway
from orchestrator.agents.models.providers import PROVIDERS
from orchestrator.agents.protocol import Outcome
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.session import Ani
from orchestrator.errors import EndpointError

# No SDK retries on this status.
OVER_STATUS = 410
MAX_REQUESTS = 2000


def refusal(status: int, message: str) -> Answer:
    return Answer(status, json.dumps({"type": "error", "error": {"type": "refused", "message": message}}))


class Relay:
    def __init__(self, spec: ModelSpec, ani: Ani) -> None:
        self.gateway = Gateway(spec, ani.clock, ani.journal)
        # The endpoint's answer to the last request, if it was a refusal.
        self.refused: Answer | None = None
        # While a request is out, the time that it takes may yet prove to be the endpoint's fault.
        self.pending = 0
        self._ani = ani
        self._requests = 0
        self._lock = threading.Lock()

    def close(self) -> None:
        self.gateway.close()

    def answer(self, path: str, content: bytes, headers: Mapping[str, str]) -> Answer:
        """Nothing of `path` is forwarded: it only has to be the provider's one route."""
        route = PROVIDERS[self.gateway.spec.provider].path
        if path.partition("?")[0].removeprefix("/v1") != route:
            return refusal(404, f"only POST /v1{route} is forwarded")
        try:
            request = json.loads(content)
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            return refusal(400, "the body must be a JSON object")
        if not self._admit():
            return refusal(OVER_STATUS, self._ani.refusal().message)
        try:
            answer = self.gateway.post(request, headers)
        except EndpointError as error:
            self._ani.fail(error)
            return refusal(OVER_STATUS, "the model's endpoint failed, and the trial has ended")
        finally:
            with self._lock:
                self.pending -= 1
        self.refused = None if answer.status == 200 or answer.garbled else answer
        return answer

    def explain_failure(self, advice: str = "") -> str | None:
        """For an agent that gave up after a refusal: what the endpoint said of its full context window.

        Any other refusal, such as of a parameter or an empty account, says nothing of the agent's skill.
        """
        if self.refused is None or self._ani.finished.is_set():
            return None
        if self.refused.overflow:
            return self.refused.summary
        raise EndpointError(
            f"model {self.gateway.spec.name!r} refused the request: {self.refused.summary} "
            f"(check its params{advice})"
        )

    def metered(self, outcome: Outcome) -> Outcome:
        """Our counts replace the agent's own, if it came this way at all."""
        meter = self.gateway.meter
        if not meter.rounds:
            return outcome
        return replace(
            outcome,
            rounds=meter.rounds,
            prompt_tokens=meter.prompt_tokens,
            completion_tokens=meter.completion_tokens,
            cost=meter.cost(self.gateway.spec.prices),
            model_version=meter.version,
        )

    def _admit(self) -> bool:
        budget = self._ani.limits.tokens
        with self._lock:
            self._requests += 1
            if budget is not None and self.gateway.meter.tokens >= budget:
                self._ani.stop("token_limit")
            if self._requests > max(MAX_REQUESTS, 4 * self._ani.limits.steps):
                self._ani.stop("step_limit")
            if self._ani.is_over():
                return False
            self.pending += 1
            return True
