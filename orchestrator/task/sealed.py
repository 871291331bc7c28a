"""Sealed folders: a gzipped tar encrypted with age, so `age -d FILE | tar xz` opens one too."""

import io
import os
import tarfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from orchestrator.errors import InputError

IDENTITY_VARIABLE = "NETCONFBENCH_IDENTITY"
PASSPHRASE_VARIABLE = "NETCONFBENCH_PASSPHRASE"
MAX_BYTES = 4 * 2**30
_HEADERS = (b"age-encryption.org/", b"-----BEGIN AGE ENCRYPTED FILE-----")


def is_sealed(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(64).startswith(_HEADERS)
    except OSError:
        return False


def seal(folder: Path, recipients: Sequence[str] = (), passphrase: str | None = None) -> bytes:
    """Encrypt a folder's files to age or SSH public keys, or else with a passphrase."""
    import pyrage

    keys = [_recipient(text) for text in recipients]
    if not keys and not passphrase:
        raise InputError(f"give a recipient's public key, or set {PASSPHRASE_VARIABLE}")
    archive = _pack(folder)
    return bytes(pyrage.encrypt(archive, keys) if keys else pyrage.passphrase.encrypt(archive, passphrase))


def read(path: Path) -> dict[str, bytes]:
    """The files of a sealed folder by relative name, decrypted in memory with the environment's key."""
    archive = _decrypt(path)
    files, size = {}, 0
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            for member in tar:
                name = PurePosixPath(member.name)
                if name.is_absolute() or ".." in name.parts or not (member.isfile() or member.isdir()):
                    raise InputError(f"{path} holds {member.name!r}, which is not a plain file inside it")
                size += member.size
                if size > MAX_BYTES:
                    raise InputError(f"{path} holds more than the limit of {MAX_BYTES // 2**30} GiB")
                if content := tar.extractfile(member):
                    files[str(name)] = content.read()
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        raise InputError(
            f"{path} decrypts, but not to a tar archive: make it with `netconfbench seal`"
        ) from error
    return files


def extract(files: Mapping[str, bytes], folder: Path) -> None:
    """Write what `read` gave into an existing folder, for its owner alone."""
    for name, content in files.items():
        for parent in reversed(Path(name).parents):
            (folder / parent).mkdir(mode=0o700, exist_ok=True)
        (folder / name).touch(mode=0o600)
        (folder / name).write_bytes(content)


def _pack(folder: Path) -> bytes:
    buffer = io.BytesIO()
    try:
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=6) as tar:
            for path in files:
                content = path.read_bytes()
                member = tarfile.TarInfo(path.relative_to(folder).as_posix())
                member.size, member.mode, member.mtime = len(content), 0o600, int(path.stat().st_mtime)
                tar.addfile(member, io.BytesIO(content))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    if not files:
        raise InputError(f"{folder} is not a folder with files in it")
    return buffer.getvalue()


def _recipient(text: str) -> Any:
    import pyrage

    kind = pyrage.ssh if text.startswith("ssh-") else pyrage.x25519
    try:
        return kind.Recipient.from_str(text.strip())
    except pyrage.RecipientError as error:
        # The text is not repeated: the usual mistake is to give the secret key.
        raise InputError("a recipient must be a public key that starts with `age1` or `ssh-`") from error


def _identities(file: Path) -> list[Any]:
    import pyrage

    try:
        content = file.read_bytes()
        if b"PRIVATE KEY-----" in content:
            return [pyrage.ssh.Identity.from_buffer(content)]
        lines = [line.strip() for line in content.decode("utf-8-sig", "replace").splitlines()]
        return [pyrage.x25519.Identity.from_str(line) for line in lines if line and not line.startswith("#")]
    except OSError as error:
        raise InputError(f"cannot read the file that {IDENTITY_VARIABLE} names: {error.strerror}") from error
    except pyrage.IdentityError as error:
        raise InputError(f"{file} is not an age identity, or an SSH key without a passphrase") from error


def _decrypt(path: Path) -> bytes:
    import pyrage

    if not is_sealed(path):
        raise InputError(f"{path} is not a readable file encrypted with age")
    content = path.read_bytes()
    identity, passphrase = os.environ.get(IDENTITY_VARIABLE), os.environ.get(PASSPHRASE_VARIABLE)
    if not identity and not passphrase:
        raise InputError(
            f"{path} is encrypted: set {IDENTITY_VARIABLE} to your key file, or set {PASSPHRASE_VARIABLE}"
        )
    if identity:
        with suppress(pyrage.DecryptError, OSError):
            return bytes(pyrage.decrypt(content, _identities(Path(identity).expanduser())))
    if passphrase:
        with suppress(pyrage.DecryptError, OSError):
            return bytes(pyrage.passphrase.decrypt(content, passphrase))
    raise InputError(f"cannot decrypt {path}: the key or passphrase is not its own, or the file is damaged")
