"""python -m tests.with_images [IMAGE]... -- COMMAND...: runs it against a Docker engine that has our images.

The engine is the one in DOCKER_HOST. Without that, a private one builds the images, and is then started
again in a network namespace with only loopback, where the command runs too.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from filelock import FileLock

from orchestrator.containers.images import BASE_VARIABLE, IMAGES, build_missing
from tests.engine import CACHE, private_engine

STORE = CACHE / "images"


def build(engine, names):
    variables = engine.environment | {BASE_VARIABLE: engine.base_image("apt")}
    # Two at a time, since a build mostly waits for the disk.
    with patch.dict(os.environ, variables), ThreadPoolExecutor(2) as pool:
        list(pool.map(build_missing, (names[:1], names[1:])))
    # Each change of the source leaves an image behind.
    wanted = {image.tag for image in IMAGES.values()}
    for image in engine.client.images.list("netconfbench*"):
        if not wanted & set(image.tags):
            engine.client.api.remove_image(image.id, force=True)


def hold_store():
    CACHE.mkdir(parents=True, exist_ok=True)
    return FileLock(f"{STORE}.lock")


def main(names, command):
    if os.environ.get("DOCKER_HOST"):
        build_missing(names)
        return subprocess.call(command)
    with hold_store():
        with private_engine(STORE, own_network=False) as engine:
            build(engine, names)
        with private_engine(STORE) as engine:
            inside = ["nsenter", "--net", f"--target={engine.pid}"]
            return subprocess.call([*inside, *command], env=os.environ | engine.environment)


if __name__ == "__main__":
    split = sys.argv.index("--")
    sys.exit(main(sys.argv[1:split] or list(IMAGES), sys.argv[split + 1 :]))
