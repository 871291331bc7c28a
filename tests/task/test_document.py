import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.errors import InputError
from orchestrator.task.document import format_document, parse_data, read_document, write_document
from orchestrator.task.model import Task
from tests.task.samples import sample_task, task_data

JSON = json.dumps(task_data(), indent=1, ensure_ascii=False)
YAML = yaml.safe_dump(task_data(), allow_unicode=True, sort_keys=False)


def refusal(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError) as caught:
        read_document(path, Task)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "text"), [("t.json", JSON), ("t.yaml", YAML), ("T.JSON", JSON), ("t", JSON)], ids=range(4)
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_task(tmp_path, name, text, encoding, line_end):
    (tmp_path / name).write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_document(tmp_path / name, Task) == sample_task()


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", " \n", "the file is empty"),
        ("t.json", JSON.encode("cp1252"), "line 2: not UTF-8 text; save the file as UTF-8"),
        ("t.json", '{\n"a": 1,\n}', "remove the comma"),
        ("t.json", '{\n// why\n"a": 1}', "line 2, column 1: not valid JSON"),
        ("t.json", '{"a": "10\\.1"}', "write a backslash as \\\\"),
        ("t.json", '{"intents": [],\n"intents": []}', "line 2: the key 'intents' appears twice"),
        ("t.yaml", "a: 1\nb:\n  c: 1\n  c: 2\n", "line 4: the key 'c' appears twice"),
        ("t.yaml", "a:\n\tb: 1\n", "line 2: not valid YAML"),
        ("t.yaml", "a: !!python/object:os.system x", "is not supported"),
        ("t.json", f"```json\n{JSON}\n```", "remove the Markdown fence"),
        ("t.yaml", "a:\xa0b\nc: d\n", "replace the no-break space"),
        ("t.yaml", "a: &a [*a]", "is not defined above"),
        ("t.yaml", "a: 1\n---\nb: 2\n", "a second document"),
        ("t.yaml", "- 1\n", "should be a mapping"),
        ("t.yaml", BOMB, "with any aliases expanded"),
        ("t.yaml", "[" * 100_000, "nested more than 32 levels"),
        ("t.json", "[" * 100_000, "nested more than 32 levels"),
        ("t.json", "[" * 40 + "]" * 40, "nested more than 32 levels"),
        ("t.json", " " * 9 * 2**20, "larger than 8 MiB"),
        (
            "t.json",
            JSON.replace('"links"', '"link"'),
            "line 11, at topology.link: unknown key 'link'; did you mean 'links'?",
        ),
        (
            "t.yaml",
            YAML.replace("from:", "form:"),
            "at testcases[0].probes[0].form: unknown key 'form'; did you mean 'from'?",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    assert message in refusal(tmp_path, name, content)


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    for path, cause in ((tmp_path / "none.json", "No such file"), (tmp_path, "Is a directory")):
        with pytest.raises(InputError, match=cause):
            read_document(path, Task)


def test_yaml_keeps_text_that_only_looks_like_something_else():
    text = "a: [no, On, 010, 65000:10, 2026-01-01, 0x1f, 1_0, '1']\nb: [1, -2, 0.5, 1e3, true, null]\n1: x"
    assert parse_data(text, "t.yaml") == {
        "a": ["no", "On", "010", "65000:10", "2026-01-01", "0x1f", "1_0", "1"],
        "b": [1, -2, 0.5, 1000.0, True, None],
        "1": "x",
    }


def test_yaml_aliases_and_merges_work():
    text = "a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base"
    assert parse_data(text, "t.yaml") == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}, "c": {"x": 1, "y": 2}}


TEXT = st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(
    ["1e3", "no", "1.10", "~", " a\nb \n"]
)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(DATA, st.sampled_from(["t.json", "t.yaml"]))
def test_what_is_written_reads_back(data, name):
    assert parse_data(format_document([data], name), name) == [data]


def test_a_write_replaces_the_file_whole_and_keeps_its_mode(tmp_path):
    path = tmp_path / "t.json"
    path.write_text("old")
    path.chmod(0o640)
    write_document(path, task_data())
    assert read_document(path, Task) == sample_task()
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o640, [path])


def test_a_private_write_closes_a_file_that_was_open(tmp_path):
    path = tmp_path / "t.json"
    path.touch()
    path.chmod(0o644)
    write_document(path, task_data(), private=True)
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_anchor_may_be_given_again():
    assert parse_data("[&a 1, *a, &a 2, *a]", "t.yaml") == [1, 1, 2, 2]
