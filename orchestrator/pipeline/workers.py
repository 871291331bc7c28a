"""Opens the executor that a pipeline asks for."""

from collections.abc import Iterable

from orchestrator.agents.specs import AgentSpec, models_of
from orchestrator.lab.settings import LabSettings
from orchestrator.pipeline.executors.dask import DaskExecutor
from orchestrator.pipeline.executors.local import LocalExecutor
from orchestrator.pipeline.executors.pool import Pool
from orchestrator.pipeline.model import ExecutorSettings


def open_pool(
    settings: ExecutorSettings, lab: LabSettings, agents: Iterable[AgentSpec] = (), jobs: int | None = None
) -> Pool:
    providers = {model.provider for agent in agents for model in models_of(agent) if model.name}
    preload = [
        "orchestrator.pipeline.trial",
        "jsonschema",
        *["orchestrator.router.ssh.server"] * (lab.provision != "boot"),
        *["napalm"] * (lab.provision == "napalm"),
        *["orchestrator.agents.builtin.agent"] * bool(providers),
        *sorted(providers),
    ]
    executor = DaskExecutor(settings.address, preload) if settings.address else LocalExecutor(preload)
    return Pool(executor, jobs or settings.jobs)
