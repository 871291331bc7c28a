"""An auxiliary model condenses a trajectory into one reasoning trace (stage 4 of the draft)."""

from contextlib import closing
from dataclasses import replace

from orchestrator.agents.builtin.job import Event, Job
from orchestrator.agents.models.conversation import Conversation
from orchestrator.agents.models.gateway import Gateway
from orchestrator.agents.models.reply import Turn
from orchestrator.agents.protocol import Outcome
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.session import Ani
from orchestrator.errors import EndpointError


def summarised(outcome: Outcome, model: ModelSpec, ani: Ani, job: Job, events: list[Event]) -> Outcome:
    """If the summariser fails, the agent's own rationale stands: a diagnostic is not worth a trial."""
    steps = [f"{event.kind.title()}: {event.text}" for event in events if event.kind in ("thought", "action")]
    if not steps:
        return outcome
    record = "\n\n".join([*(f"Intent: {intent}" for intent in ani.briefing.intents), *steps])
    with closing(Gateway(model, AgentClock(), ani.journal, role="summariser")) as gateway:
        try:
            reply = Conversation(gateway).ask(Turn(job.prompt("summary"), text=record))
            summary, failure = (
                (reply.text.strip(), "its reply was empty") if reply.end == "whole" else ("", reply.end)
            )
        except EndpointError as error:
            summary, failure = "", str(error)
    outcome = replace(
        outcome,
        summariser_prompt_tokens=gateway.usage.prompt_tokens,
        summariser_completion_tokens=gateway.usage.completion_tokens,
    )
    if summary:
        return replace(outcome, reasoning=summary, reasoning_source="summarised")
    detail = f"the summariser failed, so the agent's own rationale stands: {failure}"
    ani.journal.write("note", text=detail)
    return replace(outcome, detail=outcome.detail or detail)
