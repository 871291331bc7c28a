"""python -m tests.with_images [IMAGE]... -- COMMAND...: runs it against a Docker engine that has our images.

The engine is the one in DOCKER_HOST. Without that, a private one builds the images, and is then started
again in a network namespace with only loopback, where the command runs too.
"""

import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from filelock import FileLock

from orchestrator.containers.images import BASE_VARIABLE, IMAGES, build_missing
from tests.engine import CACHE, private_engine

STORE = CACHE / "images"


@contextlib.contextmanager
def _stored_engine(own_network):
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{STORE}.lock"), private_engine(STORE, own_network) as engine:
        yield engine


@contextlib.contextmanager
def building():
    """Meanwhile, the environment names an engine that can build."""
    if os.environ.get("DOCKER_HOST"):
        yield
        return
    with _stored_engine(own_network=False) as engine:
        with patch.dict(os.environ, engine.environment | {BASE_VARIABLE: engine.base_image("apt")}):
            yield
        # Each change of the source leaves an image behind.
        wanted = {image.tag for image in IMAGES.values()}
        for image in engine.client.images.list("netconfbench*"):
            if not wanted & set(image.tags):
                engine.client.api.remove_image(image.id, force=True)


def main(names, command):
    # Two at a time, since a build uses one core.
    with building(), ThreadPoolExecutor(2) as pool:
        list(pool.map(build_missing, (names[:1], names[1:])))
    if os.environ.get("DOCKER_HOST"):
        return subprocess.call(command)
    with _stored_engine(own_network=True) as engine:
        inside = ["nsenter", "--net", f"--target={engine.pid}"]
        return subprocess.call([*inside, *command], env=os.environ | engine.environment)


if __name__ == "__main__":
    split = sys.argv.index("--")
    sys.exit(main(sys.argv[1:split] or list(IMAGES), sys.argv[split + 1 :]))
