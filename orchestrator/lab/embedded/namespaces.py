"""The lab's view of the machine, set up from inside its own namespaces."""

import ctypes
import os
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from orchestrator.errors import LabError

ROOT = Path("/run/lab")
NETWORKS = Path("/run/netns")
# What `ps` calls a lab's own process.
PROCESS_NAME = "netconfbenchlab"

_CLONE_NEWNS, _CLONE_NEWUTS, _CLONE_NEWIPC = 0x20000, 0x4000000, 0x8000000
_CLONE_NEWPID, _CLONE_NEWNET = 0x20000000, 0x40000000
_MS_NOSUID, _MS_NODEV, _MS_NOEXEC = 0x2, 0x4, 0x8
_MS_BIND, _MS_REC = 0x1000, 0x4000
# FRR writes in these, or would read the machine's own settings there.
_PRIVATE = ("/run", "/var/tmp", "/etc/frr", "/var/lib/frr", "/var/log/frr")
# Duplicate address detection runs on the kernel's clock, which does not leap.
_SETTINGS = {"ipv6/conf/all/accept_dad": "0", "ipv6/conf/default/accept_dad": "0"}


def fork_as_init() -> int:
    """As `os.fork`, but the child is process 1 of a new namespace. All in it end when the child does."""
    with Path("/proc/self/ns/pid").open("rb") as own:
        _call("a process namespace", "unshare", _CLONE_NEWPID)
        if child := os.fork():
            _call("a process namespace", "setns", own.fileno(), _CLONE_NEWPID)
    return child


def leave_the_template() -> None:
    """Share no mount, network or view of processes with it, and so none with another lab."""
    _call("its namespaces", "unshare", _CLONE_NEWNS | _CLONE_NEWNET | _CLONE_NEWUTS | _CLONE_NEWIPC)
    _mount("proc", Path("/proc"), _MS_NOSUID | _MS_NODEV | _MS_NOEXEC, "proc")
    os.setsid()
    Path("/proc/self/comm").write_text(PROCESS_NAME)


def make_private() -> None:
    """Cover the folders that daemons write to, so that all goes with the lab. Our code stays in sight."""
    covered = [Path(folder).resolve() for folder in _PRIVATE if Path(folder).is_dir()]
    hidden = {
        path: os.open(path, os.O_PATH)
        for path in map(Path, sys.path)
        if path.is_dir() and any(path.parent.is_relative_to(folder) for folder in covered)
    }
    for folder in covered:
        _mount("tmpfs", folder, kind="tmpfs")
    for path, descriptor in hidden.items():
        path.mkdir(parents=True, exist_ok=True)
        _mount(f"/proc/self/fd/{descriptor}", path, _MS_BIND | _MS_REC)
        os.close(descriptor)
    for folder in (ROOT, NETWORKS, Path("/run/frr")):
        folder.mkdir(exist_ok=True)
    # FRR insists on being in its vty group, and only our own group is mapped into the namespace.
    _replace(Path("/etc/group"), "root:x:0:\nfrrvty:x:0:root\n")


def _replace(file: Path, text: str) -> None:
    """Covers its whole folder. A mount on the file would go when the machine writes that anew."""
    folder, kept = file.parent, ROOT / file.parent.name
    kept.mkdir()
    _mount(str(folder), kept, _MS_BIND | _MS_REC)
    _mount("tmpfs", folder, kind="tmpfs")
    file.write_text(text)
    for entry in kept.iterdir():
        if entry.name != file.name:
            (folder / entry.name).symlink_to(entry.readlink() if entry.is_symlink() else entry)


def make_networks(names: Sequence[str]) -> None:
    """An empty network namespace for each name, under NETWORKS."""
    # Making one moves the thread into it, so a thread that ends here does it.
    with ThreadPoolExecutor(1) as spare:
        list(spare.map(_make_network, names))


def _make_network(name: str) -> None:
    _call("a network namespace", "unshare", _CLONE_NEWNET)
    (NETWORKS / name).touch()
    _mount(f"/proc/{threading.get_native_id()}/ns/net", NETWORKS / name, _MS_BIND)
    for setting, value in _SETTINGS.items():
        if (path := Path("/proc/sys/net", setting)).exists():
            path.write_text(value)


def _mount(source: str, target: Path, flags: int = 0, kind: str = "") -> None:
    arguments = os.fsencode(source), os.fsencode(target), kind.encode(), ctypes.c_ulong(flags), None
    _call(f"a mount at {target}", "mount", *arguments)


def _call(what: str, function: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        raise LabError(f"the lab cannot make {what}: {os.strerror(ctypes.get_errno())}")
