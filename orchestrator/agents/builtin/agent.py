"""The harness's side of a built-in agent: it briefs the loop, runs it here or in a container, and sums up."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from orchestrator.agents.builtin import knowledge, loop, prompts
from orchestrator.agents.builtin.job import Event, Job, Ports
from orchestrator.agents.builtin.summary import summarised
from orchestrator.agents.models.relay import Relay
from orchestrator.agents.models.reply import Turn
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
                loop.run(job, Ports(ani.call, relay.ask, emit))
            outcome = relay.metered(self._concluded(ani, events))
        summariser = self.spec.summariser if isinstance(self.spec, ReactSpec) else None
        return (
            summarised(outcome, summariser, ani, job, events) if summariser and summariser.name else outcome
        )

    def _job(self, ani: Ani) -> Job:
        job = Job(
            kind=self.spec.kind,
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
        turns = TypeAdapter(Turn)
        own = Own(
            files={loop.JOB_FILE: job.model_dump_json()},
            sockets={loop.ASK_SOCKET: lambda _, turn: asdict(relay.ask(turns.validate_python(turn)))},
            on_line=on_line,
        )
        run_container(box, assignment, None, own)

    def _concluded(self, ani: Ani, events: list[Event]) -> Outcome:
        last = events[-1] if events else None
        if last and last.kind == "bad_input":
            raise InputError(last.text)
        if last and (ending := last.ending):
            outcome = conclude(ani, ending.reason, ending.detail or None)
            claimed = ending.success if outcome.claimed_success is None else outcome.claimed_success
            rationale = outcome.reasoning or ending.rationale or None
            return replace(outcome, reasoning=rationale, claimed_success=claimed)
        if ani.finished.is_set():
            return conclude(ani, "interrupted")
        raise InputError(
            f"the agent died in {self.spec.image}; see its log. The image needs this version of netconfbench "
            "installed for python3, and enough memory"
        )
