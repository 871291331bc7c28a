"""What a run records of how it was made."""

import os
import platform
import uuid
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from orchestrator import __version__
from orchestrator.agents import preflight
from orchestrator.agents.specs import runs_programs
from orchestrator.episode.conditions import Conditions, Scoring
from orchestrator.evaluation.embedding import weights_hash
from orchestrator.lab.protocol import LabDescription
from orchestrator.lab.settings import LabSettings
from orchestrator.ladder import split
from orchestrator.ladder.catalog import Rung, Source
from orchestrator.pipeline.plan import Plan
from orchestrator.pipeline.trial import Contestant
from orchestrator.results.model import AgentInfo, LabInfo, Manifest, Suite
from orchestrator.task import catalog
from orchestrator.task.catalog import Entry

# The libraries whose versions can change a score.
_LIBRARIES = ("napalm", "ansible", "ciscoconfparse", "onnxruntime")


def describe_run(plan: Plan, entries: Sequence[Source], others: int = 0) -> Manifest:
    """`others` counts the trials that the run holds beside the pipeline's."""
    source = plan.source
    notes = plan.notes + (f"Trials kept from an earlier pipeline in this folder: {others}",) * bool(others)
    written = source.written_agents()
    agents = [_agent(each, written[each.spec.name]) for each in plan.contestants]
    # Tasks written in the pipeline are stored as tasks. Results may be published without their ground truth.
    tasks = [
        item if isinstance(item, str) else {"task_name": item.task_name} for item in source.pipeline.tasks
    ]
    return describe(source.name, source.pipeline.conditions, entries, agents).model_copy(
        update={
            "pipeline": {**source.written, "tasks": tasks},
            "notes": notes,
            "currency": source.pipeline.currency,
        }
    )


def describe(
    name: str, conditions: Conditions, entries: Sequence[Source], agents: Sequence[AgentInfo]
) -> Manifest:
    return Manifest(
        **_scored_by(conditions),
        name=name,
        suite=suite_of(entries),
        lab=_lab(conditions.lab),
        agents=tuple(agents),
        limits=conditions.limits.model_dump(exclude_none=True),
        machine={
            "system": f"{platform.system()} {platform.machine()}",
            "cores": str(os.cpu_count()),
            "python": platform.python_version(),
            **{library: version(library) for library in _LIBRARIES},
        },
    )


def rescored(
    earlier: Manifest, scoring: Scoring, current: Sequence[Source], lab: LabSettings | None
) -> Manifest:
    """`current` are the tasks that replace the stored ones, and `lab` replays the run, if any do."""
    suite = suite_of(current) if current else earlier.suite
    changes = _scored_by(scoring) | {"rescored_from": earlier.id, "started": None, "finished": None}
    changes["ancestors"] = earlier.lineage
    changes["suite"] = earlier.suite if suite.hash == earlier.suite.hash else suite
    changes["lab"] = _lab(lab) if lab else earlier.lab
    return earlier.model_copy(update=changes)


def with_lab(manifest: Manifest, lab: LabDescription) -> Manifest:
    """With what only a running lab can say."""
    info = manifest.lab.model_copy(
        update={"clock": lab.clock, "router": lab.router or f"FRRouting {lab.frr}"}
    )
    return manifest.model_copy(update={"lab": info, "machine": manifest.machine | {"kernel": lab.kernel}})


def _scored_by(scoring: Scoring) -> dict[str, Any]:
    embeds = "reasoning" in scoring.metrics
    return {
        "id": uuid.uuid4().hex[:12],
        "version": __version__,
        "metrics": scoring.metrics,
        "embedding_model": scoring.embedding.model if embeds else None,
        "embedding_hash": weights_hash(scoring.embedding) if embeds else None,
    }


def suite_of(entries: Sequence[Source]) -> Suite:
    shipped = any(isinstance(entry, Entry) and entry.shipped for entry in entries)
    return Suite(
        version=catalog.SUITE_VERSION if shipped else None,
        ladder=split.VERSION if any(isinstance(entry, Rung) for entry in entries) else None,
        hash=catalog.suite_hash(entries),
    )


def _lab(lab: LabSettings) -> LabInfo:
    clock = "real" if lab.backend == "gns3" else lab.clock
    return LabInfo(backend=lab.backend, provision=lab.provision, clock=clock)


def _agent(contestant: Contestant, written: dict[str, Any]) -> AgentInfo:
    # Variables stay as written, since `env` and `command` may hold secrets. A model's settings hold none.
    spec, settings = contestant.spec, dict(written)
    for key in ("model", "summariser"):
        if model := getattr(spec, key, None):
            settings[key] = model.model_dump(mode="json", exclude_none=True)
    return AgentInfo(
        name=spec.name,
        kind=spec.kind,
        model=settings["model"]["name"] if settings.get("model") else None,
        runs_programs=runs_programs(spec),
        settings=settings,
        prompts=preflight.input_hashes(spec, contestant.folder),
    )
