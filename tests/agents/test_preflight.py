import pytest
from pydantic import ValidationError

from orchestrator.agents.preflight import inapplicable, input_files, input_hashes, preflight
from orchestrator.errors import InputError
from orchestrator.task.catalog import Entry
from tests.agents.support import spec
from tests.ani.support import small_task

MODEL = {"name": "m", "base_url": "http://127.0.0.1:1/v1"}


def test_an_agent_without_a_model_is_skipped_with_the_cure(tmp_path):
    assert "make bench MODEL=" in preflight(spec("react", model={"name": ""}), tmp_path)


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("react", {"model": {"name": "m", "api_key_env": "UNSET_KEY_FOR_TEST"}}, "set UNSET_KEY_FOR_TEST"),
        ("react", {"model": MODEL, "prompts": {"react": "absent.md"}}, "absent.md"),
        ("react", {"model": MODEL, "prompts": {"react": "unknown.md"}}, "no variable 'solution'"),
        ("react", {"model": MODEL, "prompts": {"react": "broken.md"}}, "cannot read the prompt"),
        ("react", {"model": MODEL, "prompts": {"single-turn": "unknown.md"}}, "no use for the prompt"),
        ("single-turn", {"model": MODEL, "knowledge": "absent"}, "no folder with documents"),
        ("command", {"command": ["no-such-program"]}, "cannot run 'no-such-program'"),
        ("command", {"command": ["./unknown.md"]}, "no executable file"),
        ("container", {"image": "any"}, "no Docker engine answers at unix://"),
    ],
)
def test_bad_input_is_named_before_any_lab_boots(tmp_path, monkeypatch, kind, keys, message):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    (tmp_path / "unknown.md").write_text("{{ solution }}")
    (tmp_path / "broken.md").write_text("{% if %}")
    with pytest.raises(InputError, match=f"agent 'tested': .*{message}"):
        preflight(spec(kind, **keys), tmp_path)


@pytest.mark.parametrize(
    "keys",
    [
        {"base_url": "localhost:8000"},
        {"base_url": "http://me:secret@127.0.0.1/v1"},
        {"api_key_env": "sk-a-key-by-mistake"},
        {"params": {"stream": True}},
        {"temperature": 0},
    ],
)
def test_a_wrong_model_is_refused(keys):
    with pytest.raises(ValidationError):
        spec("react", model={**MODEL, **keys})


def test_reference_is_skipped_where_it_has_nothing_to_replay(tmp_path):
    entry = Entry("small", small_task())
    assert inapplicable(spec("reference"), tmp_path, entry) is None
    assert "'two'" in inapplicable(spec("reference", solution="two"), tmp_path, entry)


@pytest.mark.parametrize(
    ("agent", "changed"),
    [
        (spec("react", model=MODEL, prompts={"react": "mine.md"}), "react"),
        (spec("react", model=MODEL, knowledge="."), "knowledge"),
        (spec("command", command=["cat", "mine.md", "x" * 5000]), "mine.md"),
    ],
)
def test_an_edited_file_changes_its_hash_alone(tmp_path, agent, changed):
    (tmp_path / "mine.md").write_text("first")
    before = input_hashes(agent, tmp_path)
    (tmp_path / "mine.md").write_text("second")
    after = input_hashes(agent, tmp_path)
    assert [name for name in before if before[name] != after[name]] == [changed]
    assert input_files(agent, tmp_path) == [tmp_path / "mine.md"]
