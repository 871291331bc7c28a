import pyrage
import pytest

from orchestrator.errors import InputError
from orchestrator.task import catalog, sealed
from orchestrator.task.document import write_document
from tests.task.samples import sample_task, task_data


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in (
        "tasks/routing/one.json",
        "tasks/routing/two.json",
        "tasks/qos/one.json",
        "my [own]/mine.yaml",
    ):
        write_document(tmp_path / name, task_data())
    monkeypatch.setattr(catalog, "shipped", lambda kind: tmp_path / kind)
    return tmp_path


@pytest.mark.parametrize(
    ("references", "ids"),
    [
        (["routing/*"], ["routing/one", "routing/two"]),
        (["*"], ["qos/one", "routing/one", "routing/two"]),
        (["qos/one", "*/one", "tasks/qos/one.json"], ["qos/one", "routing/one"]),
        (["my [own]/mine.yaml"], ["mine"]),
        (["my [own]"], ["mine"]),
        (["./my*/*.yaml"], ["mine"]),
    ],
)
def test_ids_globs_files_and_folders_select_each_task_once(folder, references, ids):
    assert [entry.id for entry in catalog.select(references, folder)] == ids


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("routing/on", "did you mean 'routing/one'"),
        ("none.json", "no task file at"),
        ("*/one", "names 2 tasks"),
    ],
)
def test_a_wrong_reference_is_explained(folder, reference, message):
    with pytest.raises(InputError, match=message):
        catalog.load(reference, folder)


def test_two_files_cannot_share_an_id(folder):
    write_document(folder / "mine.json", task_data())
    with pytest.raises(InputError, match="both give the id 'mine'"):
        catalog.select(["mine.json", "my [own]"], folder)


def test_a_sealed_pack_is_read_in_memory(folder, monkeypatch):
    key = pyrage.x25519.Identity.generate()
    (folder / "key").write_text(str(key))
    monkeypatch.setenv(sealed.IDENTITY_VARIABLE, str(folder / "key"))
    (folder / "pack.age").write_bytes(sealed.seal(folder / "tasks", [str(key.to_public())]))
    entries = catalog.select(["pack.age"], folder)
    assert entries[0] == catalog.Entry("qos/one", sample_task())
    assert (
        catalog.suite_hash(entries)
        == catalog.suite_hash(catalog.select(["*"]))
        != catalog.suite_hash(entries[1:])
    )
