"""The Dockerfile's targets. A tag is a hash of what goes into the image, so a stale one is never used."""

import hashlib
import io
import os
import re
import sys
import tarfile
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from orchestrator import shipping
from orchestrator.containers import engine
from orchestrator.errors import InputError, LabError

BASE_VARIABLE = "NETCONFBENCH_BASE_IMAGE"
# Passed on to a build, so that it reaches the mirrors that this machine uses.
_PASSED_ON = ("PIP_INDEX_URL", "HF_ENDPOINT", "http_proxy", "https_proxy", "no_proxy")
_AUTHORITY = "build-ca.pem"
# Not `Dockerfile`, which the orchestrator's image must hold whole to know the tags of the others.
_STAGES = "Dockerfile.stages"
_LOG_LINES = 20
# The longest that a step may be silent.
_BUILD_SECONDS = 1800


@dataclass(frozen=True)
class Image:
    repository: str
    target: str
    arguments: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def tag(self) -> str:
        digest = hashlib.sha256(repr(sorted(self.arguments.items())).encode())
        for name, content in self._context():
            digest.update(f"{name} {len(content)}\n".encode() + content)
        return f"{self.repository}:{digest.hexdigest()[:12]}"

    def is_in(self, client: Any) -> bool:
        return bool(client.images(self.tag, quiet=True))

    def build(self, client: Any) -> None:
        """Downloads packages, and the base image if the engine lacks it."""
        print(f"Building the image {self.tag}", file=sys.stderr)
        arguments = {name: os.environ[name] for name in _PASSED_ON if os.environ.get(name)}
        if base := os.environ.get(BASE_VARIABLE):
            arguments["BASE"] = base
        said: deque[str] = deque(maxlen=_LOG_LINES)
        for event in client.build(
            fileobj=self._archive(),
            custom_context=True,
            dockerfile=_STAGES,
            tag=self.tag,
            buildargs={**arguments, **self.arguments},
            network_mode="host",
            rm=True,
            forcerm=True,
            decode=True,
        ):
            said.extend(filter(str.strip, event.get("stream", "").splitlines()))
            if "error" in event:
                raise LabError("\n  ".join([f"{self.tag} could not be built: {event['error']}", *said]))
        client.tag(self.tag, self.repository, "latest", force=True)

    def _context(self) -> Iterator[tuple[str, bytes]]:
        dockerfile = _stages_for(self.target, _locate("Dockerfile").read_text())
        yield _STAGES, dockerfile.encode()
        copied = re.findall(r"^COPY (?!--from)(.+) \S+$", dockerfile, re.MULTILINE)
        for source in sorted({source for line in copied for source in line.split() if "[" not in source}):
            yield from ((name, path.read_bytes()) for name, path in _files(source))

    def _archive(self) -> io.BytesIO:
        files = dict(self._context())
        if authority := os.environ.get("PIP_CERT") or os.environ.get("SSL_CERT_FILE"):
            files[_AUTHORITY] = Path(authority).read_bytes()
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        archive.seek(0)
        return archive


IMAGES = {
    "router": Image("netconfbench-router", "router"),
    "gns3-2.2": Image("netconfbench-gns3-2.2", "gns3-server"),
    "gns3-3.0": Image("netconfbench-gns3-3.0", "gns3-server", {"GNS3_VERSION": "3.0.6"}),
    "agent": Image("netconfbench-agent", "agent"),
    "orchestrator": Image("netconfbench", "orchestrator"),
}


def resolved(name: str) -> str:
    """Our agent's image with no tag is that of this code, and not whichever was built last."""
    return IMAGES["agent"].tag if name == IMAGES["agent"].repository else name


def build_missing(names: Sequence[str]) -> None:
    for name in names:
        with engine.connect(_BUILD_SECONDS) as client:
            if not IMAGES[name].is_in(client):
                IMAGES[name].build(client)


def _stages_for(target: str, dockerfile: str) -> str:
    """The SDK's builder would build every stage that comes before the target, needed or not."""
    head, *stages = re.split(r"^(?=FROM )", re.sub(r"^#.*\n", "", dockerfile, flags=re.M), flags=re.M)
    needed, kept = {target}, []
    for stage in reversed(stages):
        _, parent, _, name = stage.split()[:4]
        if name in needed:
            needed |= {parent, *re.findall(r"--from=(\S+)", stage)}
            kept.append(stage)
    return head + "".join(reversed(kept))


def _locate(source: str) -> Path:
    """Where a path of the checkout is. An installed copy carries some of them."""
    top = Path(shipping.__file__).resolve().parent.parent
    is_code = source.startswith(("orchestrator", "netconfbench"))
    path = top / source if is_code else shipping.shipped("tasks").parent / source
    if not path.exists():
        raise InputError(f"this image can only be built in a checkout: it needs {source}")
    return path


def _files(source: str) -> Iterator[tuple[str, Path]]:
    root = _locate(source)
    for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
        inner = path.relative_to(root)
        if path.is_file() and path.suffix not in (".so", ".pyc") and inner.parts[:1] != ("shipped",):
            yield (source / inner).as_posix(), path
