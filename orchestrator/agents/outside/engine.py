"""What an agent needs of the Docker engine. As a program, it removes the container that it is given."""

import sys
from contextlib import suppress

import docker

from orchestrator.containers.engine import connect
from orchestrator.containers.images import resolved
from orchestrator.errors import InputError

# An engine that lacks one of these drops the cap with only a warning.
_CAPS = {"MemoryLimit": "memory", "CpuCfsQuota": "CPU", "PidsLimit": "processes"}


def image_id(image: str) -> str:
    """Raises InputError unless the image can be run here, with its caps."""
    with connect() as client:
        info = client.info()
        if lacking := [what for key, what in _CAPS.items() if not info.get(key)]:
            raise InputError(
                f"this Docker engine cannot cap {', '.join(lacking)}; enable those cgroup controllers"
            )
        try:
            return str(client.inspect_image(resolved(image))["Id"])
        except docker.errors.APIError as error:
            is_ours = resolved(image) != image
            cure = "run `netconfbench images agent`" if is_ours else "docker build, pull or load it"
            raise InputError(
                f"the Docker engine has no image {resolved(image)!r}, and we never pull: {cure}"
            ) from error


def remove(name: str) -> None:
    with connect() as client, suppress(docker.errors.NotFound):
        client.remove_container(name, v=True, force=True)


if __name__ == "__main__":
    remove(sys.argv[1])
