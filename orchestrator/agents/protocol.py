"""What every kind of agent is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from orchestrator.ani.session import Ani, StopReason, Submission


@dataclass(frozen=True)
class Assignment:
    ani: Ani
    # Filled by the agent, by name, and to be kept even when `run` raises.
    logs: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    stop_reason: StopReason
    # More on why it stopped, such as an exit status.
    detail: str | None = None
    reasoning: str | None = None
    reasoning_source: Literal["submitted", "summarised"] = "submitted"
    claimed_success: bool | None = None
    model_version: str | None = None
    seconds: float = 0
    calls: int = 0
    rounds: int = 0
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    thinking_tokens: int | None = None
    cost: float | None = None
    summariser_prompt_tokens: int | None = None
    summariser_completion_tokens: int | None = None


class Agent(Protocol):
    def run(self, assignment: Assignment) -> Outcome:
        """Work until done, and close the ANI.

        Whatever the agent does wrong is an outcome. Only a fault of the lab, an endpoint or ours is raised.
        """


def conclude(ani: Ani, reason: StopReason = "submitted", detail: str | None = None) -> Outcome:
    """Close the ANI and sum up. `reason` counts only if the ANI has not stopped for one of its own."""
    stopped = ani.close(reason)
    submission = ani.submission or Submission()
    return Outcome(
        stop_reason=stopped,
        detail=detail if stopped == reason else None,
        reasoning=submission.reasoning or None,
        claimed_success=submission.success,
        seconds=round(ani.clock.seconds, 3),
        calls=ani.calls,
        rounds=int(submission.rounds or 0),
        prompt_tokens=submission.prompt_tokens,
        completion_tokens=submission.completion_tokens,
    )
