"""Private, atomic files, and safe names for them."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from orchestrator.atomic import PRIVATE, replace_file
from orchestrator.errors import NetConfBenchError


class StorageError(NetConfBenchError):
    """A result could not be written. What was saved before is intact."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"cannot write {path}: {error.strerror or error}. What was saved before is intact; "
            "put that right and give the same command again."
        ) from error


def make_private_directory(path: Path) -> None:
    """Unlike `mkdir(parents=True)`, this gives the mode to each folder that it makes."""
    if not path.is_dir():
        make_private_directory(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a crash or on a full disk, the file holds the old content or the new."""
    with writing(path):
        make_private_directory(path.parent)
        replace_file(path, encode(content), PRIVATE)


def write_output(path: Path, content: str | bytes) -> None:
    """Write where a user asked, which may be a link, a pipe or a device that must not be replaced."""
    if path.exists() and not path.is_file():
        with writing(path):
            path.write_bytes(encode(content))
    else:
        write_atomically(path.resolve(), content)


def encode(content: str | bytes) -> bytes:
    # A JSON escape lets an agent send half a surrogate pair, which UTF-8 cannot hold.
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def to_json(record: BaseModel, *, indent: int | None = None, sparse: bool = False) -> str:
    return json.dumps(record.model_dump(exclude_defaults=sparse), ensure_ascii=False, indent=indent) + "\n"


def digest(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:16]


def file_name(name: str) -> str:
    """The name itself if it is plain; otherwise a plain likeness that no other name shares."""
    if re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
        return name
    likeness = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII).strip("-")[:48]
    return f"{likeness}+{digest(name)[:8]}"
