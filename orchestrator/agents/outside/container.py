"""An image as the agent. It sees its own sockets and nothing else of ours."""

import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import docker

from orchestrator.agents.models.relay import Relay
from orchestrator.agents.outside import engine
from orchestrator.agents.outside.harness import Log, Sockets, open_relay, open_sockets, outcome_of, watch
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import ContainerSpec
from orchestrator.ani.session import Ani
from orchestrator.containers.engine import connect
from orchestrator.containers.images import resolved
from orchestrator.errors import LabError

MOUNT = Path("/run/netconfbench")
LABEL = "netconfbench.agent"
_NOBODY = "65534:65534"
_CPU_PERIOD = 100_000


@dataclass(frozen=True)
class Own:
    """For our own agent, which replaces the image's entry point, reads files and reports on stdout."""

    files: Mapping[str, str]
    on_line: Callable[[bytes], None]


@dataclass(frozen=True)
class ContainerAgent:
    spec: ContainerSpec

    def run(self, assignment: Assignment) -> Outcome:
        with open_relay(self.spec.model, assignment.ani) as relay:
            return outcome_of(assignment.ani, relay, run_container(self.spec, assignment, relay))


def run_container(
    spec: ContainerSpec, assignment: Assignment, relay: Relay | None, own: Own | None = None
) -> str | None:
    """Run it to its end, and say how it failed, if it did. The agent's clock is stopped from then on."""
    ani = assignment.ani
    logs = {"stdout": Log(), "stderr": Log()}
    try:
        with ExitStack() as stack:
            with ani.clock.paused():
                sockets = stack.enter_context(open_sockets(ani, relay, spec.mcp, MOUNT))
                for file, content in own.files.items() if own else ():
                    (sockets.folder / file).write_text(content, encoding="utf-8")
                    (sockets.folder / file).chmod(0o644)
                client = stack.enter_context(connect())
                name = stack.enter_context(_removed_afterwards())
                _create(client, name, spec, sockets, own)
                reader = _attach(client, name, logs, own)
                client.start(name)
            return _await(client, name, reader, ani, relay)
    except (docker.errors.DockerException, OSError) as error:
        cause = getattr(error, "explanation", None) or error
        raise LabError(f"Docker could not run {spec.image}: {cause}") from error
    finally:
        assignment.logs.update({stream: text for stream, log in logs.items() if (text := log.text())})


@contextmanager
def _removed_afterwards() -> Iterator[str]:
    """A name for a container. If we are killed, a pipe closes and a watcher removes it in our place."""
    name = f"netconfbench-agent-{secrets.token_hex(8)}"
    removal = [sys.executable, "-P", "-m", engine.__name__, name]
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", 'read -r _; exec "$@"', "sh", *removal],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with watcher:
        try:
            yield name
        finally:
            engine.remove(name)
            watcher.kill()


def _create(client: Any, name: str, spec: ContainerSpec, sockets: Sockets, own: Own | None) -> None:
    memory = f"{spec.resources.memory_mb}m"
    confinement = client.create_host_config(
        network_mode="none",
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        ipc_mode="private",
        mem_limit=memory,
        memswap_limit=memory,
        cpu_period=_CPU_PERIOD,
        cpu_quota=round(spec.resources.cpus * _CPU_PERIOD),
        pids_limit=spec.resources.processes,
        mounts=[docker.types.Mount(str(MOUNT), str(sockets.folder), type="bind", read_only=True)],
        tmpfs={"/tmp": f"size={memory},mode=1777"},
        # We keep a bounded log; the engine's own would let an agent fill the disk.
        log_config={"type": "none"},
    )
    environment = {"HOME": "/tmp", "PYTHONUNBUFFERED": "1", **spec.env, **sockets.environment}
    client.create_container(
        resolved(spec.image),
        name=name,
        entrypoint=spec.command if own else None,
        command=None if own else spec.command,
        user=_NOBODY,
        environment=environment,
        # Those of the user's Docker configuration may hold a password.
        use_config_proxy=False,
        labels={LABEL: spec.name},
        healthcheck={"test": ["NONE"]},
        host_config=confinement,
    )


def _attach(client: Any, name: str, logs: dict[str, Log], own: Own | None) -> threading.Thread:
    def read(frames: Iterable[tuple[bytes | None, bytes | None]]) -> None:
        pending = b""
        with suppress(OSError, ValueError):
            for out, err in frames:
                logs["stderr"].add(err or b"")
                if own is None:
                    logs["stdout"].add(out or b"")
                    continue
                *lines, pending = (pending + (out or b"")).split(b"\n")
                for line in lines:
                    own.on_line(line)

    reader = threading.Thread(target=read, args=(client.attach(name, stream=True, demux=True),), daemon=True)
    reader.start()
    return reader


def _await(client: Any, name: str, reader: threading.Thread, ani: Ani, relay: Relay | None) -> str | None:
    def exits_within(seconds: float) -> bool:
        # The stream ends with the container, which spares the engine our polling.
        if reader.is_alive():
            reader.join(seconds)
        else:
            time.sleep(min(seconds, 0.05))
        return not reader.is_alive() and not client.inspect_container(name)["State"]["Running"]

    watch(ani, relay, exits_within)
    ani.clock.stop()
    state = client.inspect_container(name)["State"]
    if state["Running"]:
        return "it was still running"
    if state["ExitCode"] == 0:
        return None
    return "it ran out of memory" if state["OOMKilled"] else f"it exited with status {state['ExitCode']}"
