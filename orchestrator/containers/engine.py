"""The way to this machine's Docker engine."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from orchestrator.errors import InputError


def socket_path() -> str:
    host = os.environ.get("DOCKER_HOST") or "unix:///var/run/docker.sock"
    if not host.startswith("unix://"):
        raise InputError(f"DOCKER_HOST is {host}, but a socket can only be mounted by a local engine")
    return host.removeprefix("unix://")


@contextmanager
def connect(timeout: float = 120) -> Iterator[Any]:
    """The SDK's low-level client, which never pulls by itself."""
    import docker

    host = f"unix://{socket_path()}"
    try:
        client = docker.APIClient(base_url=host, version="auto", timeout=timeout)
    except docker.errors.DockerException as error:
        raise InputError(
            f"no Docker engine answers at {host}: start one, check that you may use it, or set DOCKER_HOST"
        ) from error
    with closing(client):
        yield client
