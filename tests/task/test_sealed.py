import io
import tarfile

import pyrage
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from orchestrator.errors import InputError
from orchestrator.task import sealed

FILES = {"routing/é.json": b"the ground truth", "top.json": b"{}"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv(sealed.PASSPHRASE_VARIABLE, raising=False)
    monkeypatch.setenv(sealed.IDENTITY_VARIABLE, str(tmp_path / "key"))
    (tmp_path / "pack").mkdir()
    sealed.extract(FILES, tmp_path / "pack")
    return tmp_path / "pack"


def age_key(folder):
    identity = pyrage.x25519.Identity.generate()
    (folder.parent / "key").write_text(f"# created today\n{identity}\n")
    return str(identity.to_public())


def ssh_key(folder):
    key, s = Ed25519PrivateKey.generate(), serialization
    (folder.parent / "key").write_bytes(
        key.private_bytes(s.Encoding.PEM, s.PrivateFormat.OpenSSH, s.NoEncryption())
    )
    return key.public_key().public_bytes(s.Encoding.OpenSSH, s.PublicFormat.OpenSSH).decode() + " me@laptop"


def written(folder, content):
    (folder.parent / "pack.age").write_bytes(content)
    return folder.parent / "pack.age"


@pytest.mark.parametrize("key", [age_key, ssh_key])
def test_a_pack_opens_with_its_key_and_unpacks_privately(folder, key):
    pack = written(folder, sealed.seal(folder, [key(folder)]))
    assert sealed.read(pack) == FILES
    assert not any(path.stat().st_mode & 0o077 for path in folder.rglob("*"))


def test_a_passphrase_is_tried_after_the_key(folder, monkeypatch):
    age_key(folder)
    monkeypatch.setenv(sealed.PASSPHRASE_VARIABLE, "long words")
    assert sealed.read(written(folder, sealed.seal(folder, passphrase="long words"))) == FILES


def test_damage_a_wrong_key_and_no_key_are_named(folder, monkeypatch):
    content = sealed.seal(folder, [age_key(folder)])
    with pytest.raises(InputError, match="cannot decrypt"):
        sealed.read(written(folder, content[:-5]))
    age_key(folder)
    with pytest.raises(InputError, match="cannot decrypt"):
        sealed.read(written(folder, content))
    monkeypatch.delenv(sealed.IDENTITY_VARIABLE)
    with pytest.raises(InputError, match="set NETCONFBENCH_IDENTITY"):
        sealed.read(written(folder, content))


def test_a_secret_key_given_as_recipient_is_not_repeated(folder):
    with pytest.raises(InputError, match="public key") as caught:
        sealed.seal(folder, [str(pyrage.x25519.Identity.generate())])
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize(("name", "kind"), [("../up", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)])
def test_only_plain_files_inside_the_pack_are_accepted(folder, name, kind):
    archive, member = io.BytesIO(), tarfile.TarInfo(name)
    member.type = kind
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(member, io.BytesIO())
    recipient = pyrage.x25519.Recipient.from_str(age_key(folder))
    with pytest.raises(InputError, match="not a plain file inside"):
        sealed.read(written(folder, pyrage.encrypt(archive.getvalue(), [recipient])))
