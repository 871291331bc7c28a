"""Gathers each part of a bundle into a folder."""

import hashlib
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from orchestrator import shipping
from orchestrator.containers import engine
from orchestrator.containers.images import IMAGES, build_missing
from orchestrator.errors import InputError, NetConfBenchError
from orchestrator.evaluation import embedding

_EXTRAS = "gns3,dask"
LAB_PACKAGES = ("frr", "iproute2", "nftables", "iptables", "conntrack", "util-linux", "mount")
PYTHON_PACKAGES = ("python3", "python3-venv")


def wheels(folder: Path) -> None:
    """Ours, which holds the tasks, and all that it needs, Ansible's collections among them."""
    if not find_spec("pip"):
        raise InputError(f"making a bundle needs pip: run `{sys.executable} -m ensurepip`")
    top = shipping.shipped("tasks").parent
    ours = _repacked(folder) if shipping.is_installed() else top
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--disable-pip-version-check"]
    _run([*pip, f"--constraint={top / 'requirements.lock'}", f"--wheel-dir={folder}", f"{ours}[{_EXTRAS}]"])


def system_packages(folder: Path) -> None:
    """A repository for apt, with all that the packages need down to the C library."""
    if not shutil.which("apt-get"):
        raise InputError("system packages can be bundled only on Debian or Ubuntu; use --no-system-packages")
    (folder / "partial").mkdir()
    # With no record of what is installed here, apt leaves nothing out.
    settings = {"Dir::State::status": "/dev/null", "Dir::Cache::archives": folder, "Debug::NoLocking": 1}
    settings |= {"Dir::Cache::pkgcache": "", "Dir::Cache::srcpkgcache": "", "APT::Sandbox::User": "root"}
    options = [f"-o{name}={value}" for name, value in settings.items()]
    fetch = ["apt-get", *options, "-qq", "install", "--download-only", "--no-install-recommends"]
    _run([*fetch, *LAB_PACKAGES, *PYTHON_PACKAGES], "run `sudo apt-get update`, then try again")
    (folder / "partial").rmdir()
    (folder / "Packages").write_text("\n".join(map(_index_entry, sorted(folder.glob("*.deb")))))


def model(folder: Path) -> None:
    """Laid out as in Hugging Face's cache."""
    embedding.fetch()
    snapshot = embedding.require()
    repository = folder / snapshot.parents[1].name
    shutil.copytree(snapshot, repository / "snapshots" / snapshot.name)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(snapshot.name)


def images(archive: Path, names: Sequence[str]) -> list[str]:
    """Ours by name, or any that the engine has by its tag. Returns the tags."""
    import docker

    ours = [name for name in names if name in IMAGES]
    build_missing(ours)
    tags = [IMAGES[name].tag if name in IMAGES else name for name in names]
    with engine.connect(timeout=1800) as client:
        for name in ours:
            client.tag(IMAGES[name].tag, IMAGES[name].repository, "latest", force=True)
        saved = [*tags, *(f"{IMAGES[name].repository}:latest" for name in ours)]
        # The SDK saves one image at a time, which would repeat the layers that they share.
        url = f"{client.base_url}/v{client.api_version}/images/get"
        with client.get(url, params={"names": saved}, stream=True) as response, archive.open("wb") as file:
            if not response.ok:
                raise InputError(f"Docker cannot save the images: {response.text.strip()}")
            file.writelines(response.iter_content(docker.constants.DEFAULT_DATA_CHUNK_SIZE))
    return tags


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _index_entry(package: Path) -> str:
    # apt writes an epoch's colon as %3a, and would read that back as a colon.
    package = package.rename(package.with_name(package.name.replace("%3a", "_")))
    control = _run(["dpkg-deb", "--field", str(package)])
    return (
        f"{control}Filename: ./{package.name}\nSize: {package.stat().st_size}\nSHA256: {checksum(package)}\n"
    )


def _repacked(folder: Path) -> Path:
    """The wheel that this copy was installed from."""
    ours = distribution("netconfbench")
    described = ours.read_text("WHEEL") or ""
    tag = next(line.removeprefix("Tag: ") for line in described.splitlines() if line.startswith("Tag: "))
    wheel = folder / f"netconfbench-{ours.version}-{tag}.whl"
    added_by_pip = ("INSTALLER", "REQUESTED", "direct_url.json")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in ours.files or ():
            if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in added_by_pip:
                archive.write(str(file.locate()), str(file))
    return wheel


def _run(command: list[str], cure: str = "a bundle is made on a machine with a network") -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise NetConfBenchError(f"a part of the bundle could not be fetched; {cure}\n{done.stderr[-2000:]}")
    return done.stdout
