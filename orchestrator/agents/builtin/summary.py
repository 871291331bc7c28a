"""An auxiliary model condenses a trajectory into one reasoning trace (stage 4 of the draft)."""

import json
from contextlib import closing
from dataclasses import replace

from orchestrator.agents.builtin.job import Event, Job
from orchestrator.agents.models.chat import DirectTransport, Refused, open_chat
from orchestrator.agents.models.gateway import Gateway
from orchestrator.agents.protocol import Outcome
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.session import Ani
from orchestrator.errors import EndpointError


def summarised(outcome: Outcome, model: ModelSpec, ani: Ani, job: Job, events: list[Event]) -> Outcome:
    """If the summariser fails, the joined thoughts stand: a diagnostic is not worth a trial."""
    steps = [f"{event.kind.title()}: {event.text}" for event in events if event.kind in ("thought", "action")]
    if not steps:
        return outcome
    record = "\n\n".join([*(f"Intent: {intent}" for intent in ani.briefing.intents), *steps])
    with closing(Gateway(model, AgentClock(), ani.journal, role="summariser")) as gateway:
        transport = DirectTransport(lambda _, content, headers: gateway.post(json.loads(content), headers))
        chat = open_chat(model.provider, transport, job.prompt("summary"))
        chat.say(record)
        try:
            summary, failure = chat.reply().text.strip(), "its reply was empty"
        except (EndpointError, Refused) as error:
            summary, failure = "", str(error)
    outcome = replace(
        outcome,
        summariser_prompt_tokens=gateway.meter.prompt_tokens,
        summariser_completion_tokens=gateway.meter.completion_tokens,
    )
    if summary:
        return replace(outcome, reasoning=summary, reasoning_source="summarised")
    detail = f"the summariser failed, so the agent's thoughts are joined: {failure}"
    ani.journal.write("note", text=detail)
    return replace(outcome, detail=detail)
