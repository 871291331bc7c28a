"""Writes a bundle."""

import platform
import shlex
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from orchestrator import __version__
from orchestrator.bundle import parts
from orchestrator.errors import InputError

FORMAT = 1
TOP = "netconfbench-bundle"


def default_name() -> str:
    return f"netconfbench-{__version__}-{_system()}-{platform.machine()}.tar"


def write(out: Path, images: Sequence[str], *, system_packages: bool, say: Callable[[str], None]) -> None:
    """`out` appears whole or not at all."""
    if out.is_dir():
        raise InputError(f"{out} is a folder; name the archive, such as {out / default_name()}")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        # Beside the archive, since /tmp may be too small.
        with tempfile.TemporaryDirectory(dir=out.absolute().parent, prefix=".bundle-") as scratch:
            top = Path(scratch, TOP)
            _gather(top, images, system_packages, say)
            say("Writing the archive")
            _write_checksums(top)
            with tarfile.open(Path(scratch, "archive"), "w") as archive:
                archive.add(top, TOP, filter=_for_anyone)
            Path(scratch, "archive").replace(out)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror or error}") from error


def _gather(top: Path, images: Sequence[str], system_packages: bool, say: Callable[[str], None]) -> None:
    def folder(name: str) -> Path:
        (top / name).mkdir(parents=True)
        return top / name

    top.mkdir()
    tags = parts.images(top / "images.tar", images) if images else []
    say("Fetching the embedding model")
    parts.model(folder("models"))
    if system_packages:
        say("Fetching system packages")
        parts.system_packages(folder("packages"))
    say("Fetching Python packages")
    parts.wheels(folder("wheels"))
    facts = {
        "BUNDLE_FORMAT": str(FORMAT),
        "BUNDLE_VERSION": __version__,
        "BUNDLE_SYSTEM": _system(),
        "BUNDLE_MACHINE": platform.machine(),
        "BUNDLE_PYTHON": "{}.{}".format(*sys.version_info),
        "BUNDLE_LAB_PACKAGES": " ".join(parts.LAB_PACKAGES),
        "BUNDLE_PYTHON_PACKAGES": " ".join(parts.PYTHON_PACKAGES),
        "BUNDLE_IMAGES": " ".join(tags),
    }
    (top / "contents").write_text("".join(f"{name}={shlex.quote(value)}\n" for name, value in facts.items()))
    shutil.copy(Path(__file__).with_name("install.sh"), top / "install")


def _write_checksums(top: Path) -> None:
    files = sorted(path for path in top.rglob("*") if path.is_file())
    lines = [f"{parts.checksum(path)}  {path.relative_to(top)}\n" for path in files]
    (top / "SHA256SUMS").write_text("".join(lines))


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    runs = member.isdir() or member.name == f"{TOP}/install"
    member.mode, member.uid, member.gid, member.uname, member.gname = 0o755 if runs else 0o644, 0, 0, "", ""
    return member


def _system() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        raise InputError("a bundle is made on Linux, for the same release of it") from None
    return release["ID"] + release.get("VERSION_ID", "")
