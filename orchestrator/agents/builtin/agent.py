"""The harness's side of a built-in agent: it briefs the loop, runs it here or in a container, and sums up."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import cast

from pydantic import ValidationError

from orchestrator.agents.builtin import knowledge, loop, prompts
from orchestrator.agents.builtin.job import Ending, Event, Job, Ports
from orchestrator.agents.builtin.summary import summarised
from orchestrator.agents.models.chat import DirectTransport
from orchestrator.agents.models.relay import Relay
from orchestrator.agents.protocol import Assignment, Outcome, conclude
from orchestrator.agents.specs import BuiltInSpec, ContainerSpec, ReactSpec
from orchestrator.ani.session import Ani
from orchestrator.errors import InputError


@dataclass(frozen=True)
class BuiltInAgent:
    spec: BuiltInSpec
    folder: Path

    def run(self, assignment: Assignment) -> Outcome:
        ani = assignment.ani
        events: list[Event] = []

        def emit(event: Event) -> None:
            events.append(event)
            if event.kind in ("prompt", "lookup"):
                kind = "prompt" if event.kind == "prompt" else "note"
                ani.journal.write(kind, role=event.role, text=event.text)

        with ani.clock.paused():
            job = self._job(ani)
            relay = Relay(self.spec.model, ani)
        with closing(relay):
            if self.spec.image:
                self._run_in_container(self.spec.image, job, assignment, relay, emit)
            else:
                with ani.clock.paused():
                    # An SDK takes seconds to load, which are not the model's.
                    import_module(f"orchestrator.agents.models.{job.provider}")
                loop.run(job, Ports(ani.call, DirectTransport(relay.answer), emit))
            outcome = relay.metered(conclude(ani, *self._ending(ani, relay, events)))
        return self._with_reasoning(outcome, ani, job, events)

    def _job(self, ani: Ani) -> Job:
        job = Job(
            kind=self.spec.kind,
            provider=self.spec.model.provider,
            text_protocol=isinstance(self.spec, ReactSpec) and self.spec.tools == "text",
            templates=prompts.load(self.spec, self.folder),
            passages=knowledge.passages(self.spec.knowledge, self.folder),
            task=ani.task(),
        )
        if job.kind == "single-turn":
            job.topology = ani.network.get_topology()["topology"]
            for device in ani.briefing.topology.of_kind("router", "host"):
                job.configs[device] = ani.network.get_running_config(device)["running_config"]
        return job

    def _run_in_container(
        self, image: str, job: Job, assignment: Assignment, relay: Relay, emit: Callable[[Event], None]
    ) -> None:
        from orchestrator.agents.outside.container import Own, run_container

        def on_line(line: bytes) -> None:
            with suppress(ValidationError):
                emit(Event.model_validate_json(line))

        command = ["python3", "-m", loop.__name__]
        box = ContainerSpec(
            name=self.spec.name, kind="container", image=image, command=command, resources=self.spec.resources
        )
        run_container(box, assignment, relay, own=Own({loop.JOB_FILE: job.model_dump_json()}, on_line))

    def _ending(self, ani: Ani, relay: Relay, events: list[Event]) -> tuple[Ending, str | None]:
        last = events[-1] if events else None
        if last and last.kind == "end":
            return cast(Ending, last.text), None
        if last and last.kind == "bad_input":
            raise InputError(last.text)
        if overflow := relay.explain_failure("; if the server has no tool calls, give react `tools: text`"):
            return "context_limit", overflow
        if ani.finished.is_set():
            return "interrupted", None
        raise InputError(
            f"the agent died in {self.spec.image}; see its log. The image needs this version of netconfbench "
            "installed for python3, and enough memory"
        )

    def _with_reasoning(self, outcome: Outcome, ani: Ani, job: Job, events: list[Event]) -> Outcome:
        thoughts = [event.text for event in events if event.kind == "thought"]
        joined = "\n\n".join(dict.fromkeys(filter(None, [*thoughts, outcome.reasoning]))) or None
        if not isinstance(self.spec, ReactSpec):
            return replace(outcome, reasoning=joined)
        outcome = replace(outcome, reasoning=joined, reasoning_source="joined")
        summariser = self.spec.summariser
        return (
            summarised(outcome, summariser, ani, job, events) if summariser and summariser.name else outcome
        )
