"""One trial, in the stages of the draft's section 3.2."""

import json
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import structlog
from pydantic import TypeAdapter

from orchestrator.agents.create import create
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import AgentSpec
from orchestrator.ani.approval import Approver, ask_at_terminal
from orchestrator.ani.briefing import Briefing
from orchestrator.ani.journal import Journal
from orchestrator.ani.session import Ani
from orchestrator.episode import events
from orchestrator.episode.environment import Environment, open_environment
from orchestrator.episode.job import Completed, Job
from orchestrator.errors import InputError, NetConfBenchError
from orchestrator.evaluation.testcases import Evaluation
from orchestrator.lab.protocol import LabDescription
from orchestrator.pipeline.executors.protocol import Emit
from orchestrator.results.folder import now
from orchestrator.results.model import Artefacts, Entry, Reasoning, Trial

# The name of the log that holds the lines that each device took, as JSON.
_APPLIED = "applied-commands"

Act = Callable[[Environment, Assignment], Outcome]

log = structlog.get_logger()


@dataclass(frozen=True)
class Contestant:
    """A pipeline's agent, as a worker needs it."""

    spec: AgentSpec
    folder: Path
    # For a worker on another machine: the files of that folder which the agent reads, with their modes.
    files: Mapping[str, tuple[int, bytes]] | None = field(default=None, repr=False)
    # Where a person answers requests for approval.
    terminal: str | None = None


def run_trial(job: Job, act: Act, emit: Emit, approver: Approver = ask_at_terminal) -> Completed:
    """Stages 1 to 6. `emit` gets each transcript entry as it is made.

    The diagnostic scores of stage 6, and stage 7, harvesting, follow in the orchestrator.
    """
    record, rules = Record(emit), job.conditions
    routers = job.task.topology.of_kind("router")
    try:
        with ExitStack() as stack:
            with record.stage("assignment"):
                briefing = Briefing.of(job.task, open_router=any(map(rules.lab.is_open_router, routers)))
            with record.stage("setup"):
                environment = stack.enter_context(open_environment(job.task, rules.lab))
                record.initial, record.lab = environment.initial, environment.lab.describe()
            with record.stage("execution"):
                subject = f"{job.key.agent} on {job.key.task}"
                ani = Ani(
                    environment.lab,
                    briefing,
                    rules.limits.for_task(job.task),
                    rules.approval,
                    record.transcribe,
                    subject=subject,
                    approver=approver,
                )
                outcome = act(environment, Assignment(ani, logs=record.logs))
            with record.stage("reasoning"):
                reasoning = _reasoning(outcome)
            with record.stage("export"):
                record.final = environment.export()
                record.logs[_APPLIED] = json.dumps(ani.journal.applied, ensure_ascii=False, indent=1)
            with record.stage("testcases"):
                evaluation = environment.evaluate(last_use=True)
                # Verdicts count only if the lab was whole from first to last.
                environment.lab.check()
                if not evaluation.solved:
                    environment.lab.keep()
            with record.stage("teardown"):
                stack.close()
        trial = _scored(job, outcome, reasoning, ani.journal, evaluation)
    except NetConfBenchError as error:
        trial = job.blank("error", str(error))
    except Exception as error:
        record.logs["traceback"] = traceback.format_exc()
        trial = job.blank("error", f"a fault in NetConfBench, whose traceback is in the logs: {error!r}")
    return record.complete(trial, job)


def run_in_worker(job: Job, contestant: Contestant, emit: Emit) -> Completed:
    """As `run_trial`, with a pipeline's agent. `emit` gets events too."""

    def act(_: Environment, assignment: Assignment) -> Outcome:
        with _folder(contestant) as folder:
            return create(contestant.spec, folder, job.entry, job.key.seed).run(assignment)

    terminal = contestant.terminal
    approver: Approver = partial(ask_at_terminal, terminal=terminal) if terminal else lambda _: None
    with events.sent_to(emit):
        return run_trial(job, act, emit, approver)


class Record:
    """What a trial has left so far. It is kept whether the trial ends in a score or in an error."""

    def __init__(self, emit: Emit) -> None:
        self.initial: dict[str, str] = {}
        self.final: dict[str, str] = {}
        self.logs: dict[str, str] = {}
        self.lab: LabDescription | None = None
        self._emit = emit
        self._started = now()
        self._stages: dict[str, float] = {}
        self._transcript: list[Entry] = []

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        log.info("stage", stage=name)
        started = time.monotonic()
        try:
            yield
        finally:
            self._stages[name] = round(time.monotonic() - started, 3)

    def transcribe(self, fields: object) -> None:
        entry = Entry.model_validate(fields)
        self._transcript.append(entry)
        self._emit(entry)

    def complete(self, trial: Trial, job: Job) -> Completed:
        return Completed(
            trial.model_copy(update={"started": self._started, "stages": self._stages}),
            Artefacts(
                task=job.task.to_data(),
                transcript=tuple(self._transcript),
                initial=self.initial,
                final=self.final,
                logs=self.logs,
            ),
            self.lab,
        )


def applied_commands(artefacts: Artefacts) -> dict[str, list[str]]:
    try:
        return TypeAdapter(dict[str, list[str]]).validate_json(artefacts.logs.get(_APPLIED, "{}"))
    except ValueError:
        raise InputError(f"a trial's log of {_APPLIED} is damaged") from None


def verdicts(evaluation: Evaluation) -> dict[str, object]:
    """The fields of a trial that the testcases decide."""
    return {
        "solved": evaluation.solved,
        "settled": evaluation.settled,
        "scores": {"testcase": evaluation.score, "safe": evaluation.safe},
        "marks": [{"kind": kind, "text": text} for kind, text in evaluation.marks],
        "testcases": [asdict(verdict) for verdict in evaluation.testcases],
        "guards": [asdict(verdict) for verdict in evaluation.guards],
    }


def _reasoning(outcome: Outcome) -> Reasoning | None:
    return Reasoning(text=outcome.reasoning, source=outcome.reasoning_source) if outcome.reasoning else None


def _scored(
    job: Job, outcome: Outcome, reasoning: Reasoning | None, journal: Journal, evaluation: Evaluation
) -> Trial:
    return job.blank(
        "scored",
        outcome.detail,
        stop_reason=outcome.stop_reason,
        claimed_success=outcome.claimed_success,
        model_version=outcome.model_version,
        efficiency=asdict(outcome),
        reasoning=reasoning,
        unsupported=[asdict(line) for line in journal.unsupported],
        invalid=[asdict(line) for line in journal.invalid],
        **verdicts(evaluation),
    )


@contextmanager
def _folder(contestant: Contestant) -> Iterator[Path]:
    if contestant.files is None:
        yield contestant.folder
        return
    with tempfile.TemporaryDirectory() as name:
        for relative, (mode, content) in contestant.files.items():
            path = Path(name, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(mode)
        yield Path(name)
