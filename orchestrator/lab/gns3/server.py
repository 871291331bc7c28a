"""A GNS3 server of our own, in a container on loopback, that lasts as long as whoever started it."""

import contextlib
import json
import os
import secrets
import socket
import sys
import time
from collections.abc import Iterator
from typing import Any

import docker

from orchestrator.containers import engine
from orchestrator.containers.images import IMAGES
from orchestrator.errors import LabError
from orchestrator.lab.gns3.api import Access, Controller
from orchestrator.lab.gns3.inside import keeper
from orchestrator.lab.settings import Gns3Settings

LABEL = "netconfbench.gns3"
# Names the container of the server that this process and its workers share.
_SHARED = "NETCONFBENCH_GNS3_CONTAINER"
# Up to where Linux's own choice of ports begins.
_API_PORTS = range(10_000, 32_768 - keeper.PORTS, keeper.PORTS)
_PATIENCE_SECONDS = 300
# A node has 1024.
_CPU_SHARES = 32_768


@contextlib.contextmanager
def reach(settings: Gns3Settings) -> Iterator[Controller]:
    """The pipeline's server, or the shared one, or else one that lasts for the block."""
    if settings.url:
        password = os.environ.get(settings.password_env or "")
        yield Controller(Access(settings.url, settings.user, password, settings.ca_file), settings.compute)
    elif shared := os.environ.get(_SHARED):
        with _engine() as client:
            access = _access(client, shared)
        yield Controller(access)
    else:
        with _own(settings.version) as (_, controller):
            yield controller


@contextlib.contextmanager
def sharing(settings: Gns3Settings) -> Iterator[None]:
    """Labs that open inside, in this process or in one that it starts, use one server."""
    if settings.url or _SHARED in os.environ:
        yield
        return
    with _own(settings.version) as (container, _):
        os.environ[_SHARED] = container
        try:
            yield
        finally:
            del os.environ[_SHARED]


@contextlib.contextmanager
def _own(version: str) -> Iterator[tuple[str, Controller]]:
    with engine.connect(_PATIENCE_SECONDS) as client, contextlib.ExitStack() as stack:
        with _explained():
            _sweep(client)
            container, port = _create(client, IMAGES[f"gns3-{version}"].tag)
            lifeline = stack.enter_context(_running(client, container))
            mounts = client.inspect_container(container)["Mounts"]
            volume = next(mount["Source"] for mount in mounts if mount["Destination"] == str(keeper.STATE))
            lifeline.sendall(json.dumps({"volume": volume, "port": port}).encode() + b"\n")
            controller = _await(_access(client, container), lifeline)
        yield container, controller


def _create(client: Any, image: str) -> tuple[str, int]:
    confinement = client.create_host_config(
        # It makes each node's ports on this machine's network, and finds the node by its process id.
        network_mode="host",
        pid_mode="host",
        cap_drop=["ALL"],
        cap_add=["NET_ADMIN"],
        devices=["/dev/net/tun"],
        security_opt=["no-new-privileges"],
        mounts=[docker.types.Mount(keeper.DOCKER_SOCKET, engine.socket_path(), type="bind")],
        # Its processes carry the links' frames, which should not wait for a node that boots.
        cpu_shares=_CPU_SHARES,
        log_config={"type": "none"},
        auto_remove=True,
    )
    for port in filter(_is_free, _API_PORTS):
        try:
            made = client.create_container(
                image,
                # No two containers have one name, so runs that start at once get different ports.
                name=f"{keeper.FOLDER}-{port}",
                labels={LABEL: str(port)},
                environment={keeper.PASSWORD_VARIABLE: secrets.token_hex(16)},
                use_config_proxy=False,
                stdin_open=True,
                host_config=confinement,
            )
        except docker.errors.APIError as error:
            if error.status_code != 409:
                raise
        else:
            return made["Id"], port
    raise LabError(f"no port is left for a GNS3 server; `docker ps --filter label={LABEL}` lists the others")


def _is_free(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


@contextlib.contextmanager
def _running(client: Any, container: str) -> Iterator[socket.socket]:
    """Gives the container's standard input and output. It ends when they close, however we do."""
    stays = False
    try:
        streams = client.attach_socket(container, dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1))
        with contextlib.closing(streams), socket.socket(fileno=os.dup(streams.fileno())) as lifeline:
            client.start(container)
            try:
                yield lifeline
            finally:
                with contextlib.suppress(OSError):
                    lifeline.shutdown(socket.SHUT_WR)
                    stays = keeper.STAYING in _last_words(lifeline)
    finally:
        with contextlib.suppress(docker.errors.DockerException, OSError):
            if stays:
                _say_how_to_visit(client, container)
            else:
                _remove(client, container)
                _sweep(client)


def _last_words(lifeline: socket.socket) -> str:
    lifeline.settimeout(_PATIENCE_SECONDS)
    said = ""
    with lifeline.makefile("rb") as frames:
        while keeper.STAYING not in said and (header := frames.read(8)):
            said += frames.read(int.from_bytes(header[4:])).decode(errors="replace")
    return said


def _await(access: Access, lifeline: socket.socket) -> Controller:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    lifeline.settimeout(0.2)
    while True:
        with contextlib.suppress(TimeoutError):
            lifeline.recv(1, socket.MSG_PEEK)
            raise LabError(f"the GNS3 server ended as it started: {_last_words(lifeline).strip()}")
        try:
            controller = Controller(access)
            # Its compute is ready a little later than its API.
            controller.images()
            return controller
        except LabError:
            if time.monotonic() > give_up:
                raise


def _access(client: Any, container: str) -> Access:
    try:
        config = client.inspect_container(container)["Config"]
    except docker.errors.NotFound:
        raise LabError("the GNS3 server has gone") from None
    environment = dict(pair.split("=", 1) for pair in config["Env"])
    url = f"http://127.0.0.1:{config['Labels'][LABEL]}"
    return Access(url, keeper.USER, environment[keeper.PASSWORD_VARIABLE])


def _say_how_to_visit(client: Any, container: str) -> None:
    access = _access(client, container)
    print(
        f"The kept projects are on the GNS3 server at {access.url} (user {access.user}, password "
        f"{access.password}). To remove it and them: docker stop -t 120 {container[:12]}",
        file=sys.stderr,
    )


def _sweep(client: Any) -> None:
    """Remove the servers that never started, and the nodes of those that were killed."""
    everything = client.containers(all=True)
    volumes = []
    for server in (each for each in everything if LABEL in (each["Labels"] or ())):
        if server["State"] == "running":
            volumes += [mount["Name"] for mount in server["Mounts"] if mount["Type"] == "volume"]
        elif time.time() - server["Created"] > _PATIENCE_SECONDS:
            _remove(client, server["Id"])
    for node in everything:
        source = next((mount["Source"] for mount in node["Mounts"] if mount["Destination"] == "/gns3"), "")
        if f"/_data/{keeper.FOLDER}/" in source and not any(f"/{name}/" in source for name in volumes):
            _remove(client, node["Id"])


def _remove(client: Any, container: str) -> None:
    try:
        client.remove_container(container, v=True, force=True)
    except docker.errors.APIError:
        # It has gone, or is going.
        with contextlib.suppress(docker.errors.NotFound):
            client.wait(container, _PATIENCE_SECONDS, "removed")


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (docker.errors.DockerException, OSError) as error:
        cause = getattr(error, "explanation", None) or error
        raise LabError(f"Docker could not run the GNS3 server: {cause}") from error


@contextlib.contextmanager
def _engine() -> Iterator[Any]:
    with engine.connect() as client, _explained():
        yield client
