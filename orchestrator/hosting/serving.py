"""One live lab for an agent that the user starts: `serve` and `mcp`."""

import json
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from orchestrator.agents.protocol import Assignment, Outcome, conclude
from orchestrator.ani.approval import Approval
from orchestrator.ani.briefing import Briefing
from orchestrator.ani.session import Ani
from orchestrator.ani.ssh import serve_ssh
from orchestrator.episode import diagnosis, events
from orchestrator.episode.conditions import Conditions, open_budget
from orchestrator.episode.environment import Environment, open_environment, warn_of_dropped_lines
from orchestrator.episode.job import Job
from orchestrator.errors import InputError, LabError
from orchestrator.evaluation import interface
from orchestrator.lab import requirements
from orchestrator.lab.settings import LabSettings
from orchestrator.pipeline import ground_truth, manifest
from orchestrator.pipeline.recorder import REPORT, new_folder, recording
from orchestrator.pipeline.trial import run_trial
from orchestrator.results.folder import RunFolder
from orchestrator.results.model import AgentInfo, TrialKey
from orchestrator.task import catalog
from orchestrator.task.variants import variant

# Offers the ANI, and returns when the agent is done. What it puts on the stack lasts until all is saved.
Face = Callable[[Environment, Ani, ExitStack], None]


TOKEN_VARIABLE = "NETCONFBENCH_MCP_TOKEN"


@dataclass(frozen=True)
class Options:
    agent: str
    seed: int
    clock: Literal["fast", "real"]
    steps: int | None
    seconds: int | None
    approve: Literal["none", "high-impact", "all"]


def prepare(reference: str, options: Options) -> Job:
    entry = catalog.load(reference)
    conditions = Conditions(
        lab=LabSettings(clock=options.clock),
        limits=open_budget(options.steps, options.seconds),
        approval=Approval(writes=options.approve),
    )
    with events.sent_to(events.show_warning):
        requirements.require(conditions.lab)
        warn_of_dropped_lines(entry)
    lenient = entry.task.model_copy(update={"drop_unsupported": True})
    if lacking := requirements.lacking(lenient, conditions.lab):
        events.say(f"warning: {lacking}")
    key = TrialKey(task=entry.id, agent=options.agent, seed=options.seed, fingerprint=entry.task.digest())
    return Job(key, entry, variant(entry.task, options.seed), conditions)


def host(job: Job, face: Face) -> None:
    """Without scoring, or a record."""
    rules = job.conditions
    with events.sent_to(events.show_warning), ExitStack() as lasting:
        environment = lasting.enter_context(open_environment(job.task, rules.lab))
        ani = Ani(environment.lab, Briefing.of(job.task), rules.limits, rules.approval)
        _attend(face, lasting, environment, Assignment(ani))


def host_and_score(job: Job, face: Face, out: Path | None) -> None:
    """Add the trial to the run in `out`, as a further repeat if the agent has tried the task there before."""
    diagnosis.require(job.conditions)
    out = out or new_folder(job.key.agent)
    agent = AgentInfo(name=job.key.agent, kind="outside")
    with ExitStack() as lasting, RunFolder(out) as folder:
        earlier = _earlier_attempts(folder)
        repeat = sum(
            (key.task, key.agent, key.seed) == (job.key.task, job.key.agent, job.key.seed) for key in earlier
        )
        job = replace(job, key=job.key.model_copy(update={"repeat": repeat}))
        ground_truth.keep(folder, job.entry)
        keys = [*earlier, job.key]
        entries = [ground_truth.kept(folder.stored, task) for task in {key.task for key in keys}]
        described = manifest.describe(out.absolute().name, job.conditions, entries, [agent])
        with recording(folder, described, keys) as recorder:
            completed = run_trial(job, partial(_attend, face, lasting), recorder.listen(job.key))
            trial = recorder.save(completed, job.task, job.conditions)
    if trial.scores is None:
        raise LabError(f"the trial in {out} has no score")
    events.say(f"Testcase score {trial.scores.testcase:.2f}. Report: {out / REPORT}")


@dataclass(frozen=True)
class Sockets:
    """The face of `serve`."""

    ani: Path
    evaluation: Path | None

    def __post_init__(self) -> None:
        if self.evaluation and self.evaluation.resolve() == self.ani.resolve():
            raise InputError("--socket and --eval-socket are the same; the agent must not reach the second")
        for path in filter(None, (self.ani, self.evaluation)):
            if not path.absolute().parent.is_dir():
                raise InputError(f"the socket {path} cannot be made: there is no folder {path.parent}")

    def __call__(self, environment: Environment, ani: Ani, _: ExitStack) -> None:
        with ExitStack() as stack:
            stack.enter_context(ani.serve(self.ani))
            if self.evaluation:
                stack.enter_context(interface.serve(environment.lab, environment.task, self.evaluation))
            logins = stack.enter_context(serve_ssh(ani)).logins
            _announce(devices={device: asdict(login) for device, login in logins.items()})
            _wait_until_over(ani)


@dataclass(frozen=True)
class Mcp:
    """The face of `mcp`: stdio, or HTTP on a port."""

    port: int | None

    def __call__(self, _: Environment, ani: Ani, lasting: ExitStack) -> None:
        from orchestrator.ani import mcp

        if self.port is None:
            # A client kills its server soon after `submit` returns, so that reply waits for the score.
            lasting.enter_context(mcp.serve_stdio(ani))
        else:
            token = os.environ.get(TOKEN_VARIABLE) or None
            http = lasting.enter_context(mcp.serve_http(ani, self.port, token))
            _announce(url=http.url, token=http.token)
        _wait_until_over(ani)


def _announce(**details: object) -> None:
    print(json.dumps({"event": "ready", **details}), flush=True)


def _wait_until_over(ani: Ani) -> None:
    while not ani.is_over():
        ani.finished.wait(0.5)


def _attend(face: Face, lasting: ExitStack, environment: Environment, assignment: Assignment) -> Outcome:
    ani = assignment.ani
    lasting.enter_context(_signals_stop(ani))
    face(environment, ani, lasting)
    return conclude(ani, "interrupted")


@contextmanager
def _signals_stop(ani: Ani) -> Iterator[None]:
    """SIGINT or SIGTERM ends the agent's turn, and what it left is scored."""

    def stop(*_: object) -> None:
        # The signal may have come while this thread held one of the ANI's locks.
        threading.Thread(target=ani.stop, args=("interrupted",)).start()

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _earlier_attempts(folder: RunFolder) -> list[TrialKey]:
    plan = folder.stored.plan()
    if plan and plan.manifest.pipeline:
        raise InputError(f"{folder.path} holds a pipeline's run; choose another folder")
    return [trial.key for trial in folder.stored.results.trials] if plan else []
