"""What agents did, with its reward: as chat JSON Lines, and in the Agent Trajectory Interchange Format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from orchestrator.errors import InputError
from orchestrator.results.exports.conversations import Conversation, Json, Message, conversations
from orchestrator.results.files import file_name
from orchestrator.results.model import AgentInfo, Manifest, Trial
from orchestrator.results.stored import StoredRun

_SOURCES = {"assistant": "agent", "system": "system", "developer": "system"}


@dataclass(frozen=True)
class Trajectory:
    manifest: Manifest
    trial: Trial
    conversations: list[Conversation]

    @property
    def agent(self) -> AgentInfo:
        named = (info for info in self.manifest.agents if info.name == self.trial.agent)
        return next(named, AgentInfo(name=self.trial.agent))

    @property
    def facts(self) -> Json:
        trial = self.trial
        return {
            **trial.model_dump(
                include={"task", "agent", "seed", "repeat", "solved", "stop_reason", "scores"}
            ),
            "reward": trial.scores.safe if trial.scores else None,
            "model": trial.model_version or self.agent.model,
            "suite": self.manifest.suite.version,
        }


def collect(run: StoredRun, tools: Mapping[str, Json], *, solved_only: bool = False) -> list[Trajectory]:
    """The scored trials in which the agent did anything. An error has no reward."""
    results = run.results
    trials = [trial for trial in results.trials if trial.scores and (trial.solved or not solved_only)]
    if lacking := sum(not run.has_files(trial) for trial in trials):
        raise InputError(f"{run.path} lacks the files of {lacking} of its trials: give the whole run folder")
    found = [Trajectory(results.manifest, t, conversations(run.artefacts(t), tools)) for t in trials]
    if not (acted := [trajectory for trajectory in found if trajectory.conversations]):
        raise InputError(f"no {'solved' if solved_only else 'scored'} trial of {run.path} has a transcript")
    return acted


def chat(trajectories: Sequence[Trajectory]) -> str:
    lines = (
        {
            **each.facts,
            "verbatim": one.verbatim,
            "tools": one.tools,
            "messages": [m.body for m in one.messages],
        }
        for each in trajectories
        for one in each.conversations
    )
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def atif(trajectories: Sequence[Trajectory]) -> dict[str, str]:
    """By the name of each one's file."""
    files = {}
    for trajectory in trajectories:
        trial = trajectory.trial
        name = f"{file_name(trial.task)}@{file_name(trial.agent)}.seed{trial.seed}-repeat{trial.repeat}"
        main, *others = (
            _document(trajectory, conversation, f"{name}.{number}")
            for number, conversation in enumerate(trajectory.conversations)
        )
        used = trial.efficiency
        main["final_metrics"] = _known(
            total_prompt_tokens=used.prompt_tokens,
            total_completion_tokens=used.completion_tokens,
            total_cached_tokens=used.cached_tokens,
            total_cost_usd=used.cost if trajectory.manifest.currency == "USD" else None,
            total_steps=len(main["steps"]),
            extra={"reward": trajectory.facts["reward"]},
        )
        document = _known(**main, subagent_trajectories=others or None)
        files[f"{name}.json"] = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    return files


def _known(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _document(trajectory: Trajectory, conversation: Conversation, identifier: str) -> Json:
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": f"{trajectory.manifest.id}.{identifier}",
        "trajectory_id": identifier,
        "agent": _known(
            name=trajectory.agent.name,
            version=trajectory.manifest.version,
            model_name=trajectory.facts["model"],
            tool_definitions=conversation.tools or None,
            extra=trajectory.agent.model_dump(include={"kind", "runs_programs"}),
        ),
        "steps": [{"step_id": n, **step} for n, step in enumerate(_steps(conversation.messages), start=1)],
        "extra": {**trajectory.facts, "verbatim": conversation.verbatim},
    }


def _steps(messages: Sequence[Message]) -> Iterator[Json]:
    """A tool's message is no step, but the observation of the step that called it."""
    turns: list[tuple[Message, list[Json]]] = []
    for message in messages:
        if message.body["role"] == "tool" and turns:
            turns[-1][1].append(message.body)
        else:
            turns.append((message, []))
    for message, results in turns:
        body = message.body
        step = {"source": _SOURCES.get(body["role"], "user"), "message": body["content"]}
        if step["source"] == "agent":
            step |= _action(message)
        called = {call["id"] for call in body.get("tool_calls", [])}
        observed = [
            _known(
                source_call_id=r["tool_call_id"] if r["tool_call_id"] in called else None,
                content=r["content"],
            )
            for r in results
        ]
        yield _known(**step, observation={"results": observed} if observed else None)


def _action(message: Message) -> Json:
    body, entry = message.body, message.entry
    calls = [
        {
            "tool_call_id": call["id"],
            "function_name": call["function"]["name"],
            **_arguments(call["function"]),
        }
        for call in body.get("tool_calls", [])
    ]
    metrics = entry and _known(
        prompt_tokens=entry.prompt_tokens,
        completion_tokens=entry.completion_tokens,
        cached_tokens=entry.data.get("cached_tokens"),
    )
    return {
        "reasoning_content": (entry and entry.reasoning) or body.get("reasoning_content") or None,
        "tool_calls": calls or None,
        "metrics": metrics or None,
    }


def _arguments(function: Json) -> Json:
    """ATIF wants an object, which a model does not always write."""
    try:
        arguments = json.loads(function["arguments"])
    except (ValueError, RecursionError):
        arguments = None
    if isinstance(arguments, dict):
        return {"arguments": arguments}
    return {"arguments": {}, "extra": {"written": function["arguments"]}}
