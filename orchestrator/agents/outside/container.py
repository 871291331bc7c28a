"""An image as the agent. It sees its own sockets and nothing else of ours."""

import secrets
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
from orchestrator.agents.outside import bridge, engine
from orchestrator.agents.outside.harness import Log, open_relay, outcome_of, watch
from orchestrator.agents.outside.services import Services, filled_in, open_services
from orchestrator.agents.outside.watcher import if_we_die
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import ContainerSpec, Resources
from orchestrator.ani.session import Ani
from orchestrator.containers.engine import connect
from orchestrator.containers.images import IMAGES, resolved
from orchestrator.errors import LabError
from orchestrator.rpc.messages import Handler
from orchestrator.rpc.server import Server

MOUNT = Path("/run/netconfbench")
LABEL = "netconfbench.agent"
_NOBODY = 65534
_CPU_PERIOD = 100_000
_EMPTY_FOLDER = "/workspace"
_MAX_OWN_REQUEST = 256 << 20


@dataclass(frozen=True)
class Own:
    """For our own agent, which replaces the image's entry point, reads files and reports on stdout."""

    files: Mapping[str, str]
    sockets: Mapping[str, Handler]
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
                services = stack.enter_context(
                    open_services(
                        ani,
                        relay,
                        mcp=spec.mcp,
                        mount=MOUNT,
                        bridged=spec.loopback,
                        provider_tools=spec.provider_tools,
                    )
                )
                if own:
                    stack.enter_context(_providing(own, services.folder))
                client = stack.enter_context(connect())
                network = stack.enter_context(_bridged(client, spec, services)) if spec.loopback else "none"
                name = stack.enter_context(_removed_afterwards())
                _create(client, name, spec, services, network, own)
                reader = _attach(client, name, logs, own)
                client.start(name)
            return _await(client, name, reader, ani)
    except (docker.errors.DockerException, OSError) as error:
        cause = getattr(error, "explanation", None) or error
        raise LabError(f"Docker could not run {spec.image}: {cause}") from error
    finally:
        assignment.logs.update({stream: text for stream, log in logs.items() if (text := log.text())})


@contextmanager
def _removed_afterwards() -> Iterator[str]:
    """A name for a container."""
    name = f"netconfbench-agent-{secrets.token_hex(8)}"
    with if_we_die(sys.executable, "-P", "-m", engine.__name__, name):
        try:
            yield name
        finally:
            engine.remove(name)


@contextmanager
def _providing(own: Own, folder: Path) -> Iterator[None]:
    for name, content in own.files.items():
        (folder / name).write_text(content, encoding="utf-8")
        (folder / name).chmod(0o644)
    with ExitStack() as stack:
        for name, handler in own.sockets.items():
            stack.enter_context(Server(folder / name, handler, mode=0o666, max_request=_MAX_OWN_REQUEST))
        yield


@contextmanager
def _bridged(client: Any, spec: ContainerSpec, services: Services) -> Iterator[str]:
    """A network that has only loopback, where a container of ours leads ports to the agent's sockets."""
    with _removed_afterwards() as name:
        client.create_container(
            IMAGES["agent"].tag,
            name=name,
            entrypoint=["python3", "-m", bridge.__name__, str(MOUNT)],
            host_config=_confinement(client, Resources(memory_mb=128), services.folder, "none", ["/tmp"]),
            **_plain(spec),
        )
        output = client.attach(name, stream=True)
        client.start(name)
        if not (said := next(output, b"")).startswith(bridge.READY.encode()):
            raise LabError(f"the container's loopback could not be served: {said.decode(errors='replace')}")
        yield f"container:{name}"


def _create(
    client: Any, name: str, spec: ContainerSpec, services: Services, network: str, own: Own | None
) -> None:
    given = services.variables
    environment = {key: filled_in(value, given) for key, value in spec.env.items()}
    command = spec.command and [filled_in(word, given) for word in spec.command]
    folder = _EMPTY_FOLDER if "folder" in spec.empty else None
    scratch = ["/tmp", folder] if folder else ["/tmp"]
    client.create_container(
        resolved(spec.image),
        name=name,
        entrypoint=command if own else None,
        command=None if own else command,
        environment={"HOME": "/tmp", "PYTHONUNBUFFERED": "1", **services.for_sdks, **environment, **given},
        working_dir=folder,
        host_config=_confinement(client, spec.resources, services.folder, network, scratch),
        **_plain(spec),
    )


def _plain(spec: ContainerSpec) -> dict[str, Any]:
    return {
        "user": f"{_NOBODY}:{_NOBODY}",
        # Those of the user's Docker configuration may hold a password.
        "use_config_proxy": False,
        "labels": {LABEL: spec.name},
        "healthcheck": {"test": ["NONE"]},
    }


def _confinement(client: Any, resources: Resources, sockets: Path, network: str, scratch: list[str]) -> Any:
    memory = f"{resources.memory_mb}m"
    return client.create_host_config(
        network_mode=network,
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        ipc_mode="private",
        mem_limit=memory,
        memswap_limit=memory,
        cpu_period=_CPU_PERIOD,
        cpu_quota=round(resources.cpus * _CPU_PERIOD),
        pids_limit=resources.processes,
        mounts=[docker.types.Mount(str(MOUNT), str(sockets), type="bind", read_only=True)],
        # Over a folder that exists, such as a working directory, a tmpfs takes that one's mode.
        tmpfs=dict.fromkeys(scratch, f"size={memory},mode=1777,uid={_NOBODY},gid={_NOBODY}"),
        # We keep a bounded log; the engine's own would let an agent fill the disk.
        log_config={"type": "none"},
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


def _await(client: Any, name: str, reader: threading.Thread, ani: Ani) -> str | None:
    def exits_within(seconds: float) -> bool:
        # The stream ends with the container, which spares the engine our polling.
        if reader.is_alive():
            reader.join(seconds)
        else:
            time.sleep(min(seconds, 0.05))
        return not reader.is_alive() and not client.inspect_container(name)["State"]["Running"]

    watch(ani, exits_within)
    ani.clock.stop()
    state = client.inspect_container(name)["State"]
    if state["Running"]:
        return "it was still running"
    if state["ExitCode"] == 0:
        return None
    return "it ran out of memory" if state["OOMKilled"] else f"it exited with status {state['ExitCode']}"
