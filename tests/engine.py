"""A private Docker engine, and base images made without pulling.

    with private_engine() as engine:
        base = engine.base_image("extract", "python3")
        engine.build(folder, "mine", BASE=base)
        subprocess.run([...], env=os.environ | engine.environment)

What is slow to fetch is kept in the user's cache folder.
"""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import docker
from filelock import FileLock

from tests.support import ROOT, need

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "netconfbench" / "tests"


def cached(name, make):
    """The path of a cached file or folder. `make(path)` must create it whole or not at all."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (CACHE / name).exists():
            make(CACHE / name)
    return CACHE / name


def _script(name, *arguments):
    def make(path):
        done = subprocess.run([ROOT / "scripts" / name, path, *arguments], capture_output=True, text=True)
        need(done.returncode == 0, f"scripts/{name} to work: {done.stderr[-1000:]}")

    return make


@dataclass(frozen=True)
class Engine:
    socket: Path
    client: docker.DockerClient
    # For `nsenter`. In the engine's own mount namespace, /run is private and /run/docker.sock is this engine.
    pid: int

    @property
    def environment(self):
        return {"DOCKER_HOST": f"unix://{self.socket}"}

    def base_image(self, variant, *packages):
        """The tag of a Debian image. For the variants, see scripts/base-image."""
        need(shutil.which("mmdebstrap"), "mmdebstrap")
        name = "-".join(["base", variant, *packages])
        if not self.client.images.list(name):
            archive = cached(f"{name}.tar", _script("base-image", variant, *packages))
            self.client.api.import_image_from_file(str(archive), repository=name, tag="latest")
        return name

    def build(self, folder, tag, dockerfile="Dockerfile", **arguments):
        # The engine would try its hub for a base that it lacks.
        self.client.images.get(arguments["BASE"])
        self.client.images.build(
            path=str(folder),
            dockerfile=dockerfile,
            tag=tag,
            buildargs=arguments,
            network_mode="host",
            rm=True,
        )
        return tag


@contextlib.contextmanager
def private_engine(data_root=None, own_network=True):
    """An engine that touches neither the machine's own nor its firewall, and can run privileged containers.

    `data_root` keeps images between uses. Without `own_network`, a build can reach the package mirrors.
    """
    need(os.geteuid() == 0, "root, to start a private Docker engine")
    programs = cached("engine", _script("fetch-engine"))
    with tempfile.TemporaryDirectory(prefix="engine-", dir="/tmp") as name:
        folder = Path(name)
        with (folder / "log").open("wb") as log:
            daemon = subprocess.Popen(
                _command(folder, data_root or folder / "data", own_network),
                env={"PATH": f"{programs}/usr/sbin:{programs}/usr/bin:/usr/sbin:/usr/bin:/sbin:/bin"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            with contextlib.closing(_connect(folder, daemon)) as client:
                yield Engine(folder / "docker.sock", client, daemon.pid)
        finally:
            daemon.terminate()
            daemon.wait(120)
            _remove_cgroups(folder.name)


def _command(folder, data_root, own_network):
    (folder / "daemon.json").write_text("{}")
    prepare = f"mount -t tmpfs tmpfs /run && ln -s {folder}/docker.sock /run/docker.sock"
    prepare += " && ip link set lo up" if own_network else ""
    return [
        *("setpriv", "--pdeathsig", "TERM", "unshare", "--mount", *(["--net"] if own_network else [])),
        *("sh", "-c", f'{prepare} && exec dockerd "$@"', "sh"),
        f"--config-file={folder}/daemon.json",
        f"--data-root={data_root}",
        f"--exec-root={folder}/exec",
        f"--pidfile={folder}/pid",
        f"--host=unix://{folder}/docker.sock",
        # Relative, so that containers stay under the limits of whoever runs the tests.
        f"--cgroup-parent={folder.name}",
        "--exec-opt=native.cgroupdriver=cgroupfs",
        *("--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false", "--ip-masq=false"),
    ]


def _connect(folder, daemon):
    deadline = time.monotonic() + 180
    while daemon.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(docker.errors.DockerException):
            return docker.DockerClient(f"unix://{folder}/docker.sock", version="auto", timeout=600)
        time.sleep(0.1)
    return need(False, f"a Docker engine that starts: {(folder / 'log').read_text()[-2000:]}")


def _remove_cgroups(name):
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, own = line.split(":", 2)
        for hierarchy in [controllers.removeprefix("name=")] if controllers else ["", "unified"]:
            ours = Path("/sys/fs/cgroup", hierarchy, own.lstrip("/"))
            for parent in (ours, ours.parent, Path("/sys/fs/cgroup", hierarchy)):
                with contextlib.suppress(OSError):
                    (parent / name).rmdir()
