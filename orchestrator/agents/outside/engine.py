"""The Docker engine. As a program, it removes the container that it is given."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import docker

from orchestrator.errors import InputError

# An engine that lacks one of these drops the cap with only a warning.
_CAPS = {"MemoryLimit": "memory", "CpuCfsQuota": "CPU", "PidsLimit": "processes"}


@contextmanager
def connect() -> Iterator[Any]:
    """The SDK's low-level client, which never pulls by itself."""
    host = os.environ.get("DOCKER_HOST") or "unix:///var/run/docker.sock"
    if not host.startswith("unix://"):
        raise InputError(
            f"DOCKER_HOST is {host}, but an agent's socket can only be mounted by a local engine"
        )
    try:
        client = docker.APIClient(base_url=host, version="auto", timeout=120)
    except docker.errors.DockerException as error:
        raise InputError(
            f"no Docker engine answers at {host}: start one, check that you may use it, or set DOCKER_HOST"
        ) from error
    with closing(client):
        yield client


def image_id(image: str) -> str:
    """Raises InputError unless the image can be run here, with its caps."""
    with connect() as client:
        info = client.info()
        if lacking := [what for key, what in _CAPS.items() if not info.get(key)]:
            raise InputError(
                f"this Docker engine cannot cap {', '.join(lacking)}; enable those cgroup controllers"
            )
        try:
            return str(client.inspect_image(image)["Id"])
        except docker.errors.APIError as error:
            raise InputError(
                f"the Docker engine has no image {image!r}, and we never pull: docker build, pull or load it"
            ) from error


def remove(name: str) -> None:
    with connect() as client, suppress(docker.errors.NotFound):
        client.remove_container(name, v=True, force=True)


if __name__ == "__main__":
    remove(sys.argv[1])
