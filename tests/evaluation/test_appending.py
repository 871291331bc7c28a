import pytest

from orchestrator.errors import InputError
from orchestrator.evaluation.appending import append
from orchestrator.task.document import parse_data, read_text

ITEM = {"id": "no", "lines": ["a: b # c", "\u00e9"], "why": "Two\n\nlines.\n"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.yaml", "# mine\nall:\n    - id: 'one'   # first\n\n# next\nrest: [1,   2]\n"),
        ("t.yaml", "all:\n- why: |\n    text\n\n    more\n# tail\nrest: 1"),
        ("t.yaml", "all: &list\n  -\n    a: [1]  # last"),
        ("t.yaml", "---\nrest: >\n  folded\n# end\n...\n"),
        ("t.yaml", "all: []  # none yet\nrest: 1\n"),
        ("t.yaml", "all: [{a: 1}, ]\n"),
        ("t.yaml", "\ufeff# from Windows\r\nall:\r\n  - a: 1\r\n"),
        ("t.json", '{\n\t"all": [\n\t\t{"a": 1.50}\n\t],\n\t"rest": "\\u00e9"\n}'),
        ("t.json", '{"rest":[1,2]}'),
    ],
)
def test_all_that_the_user_wrote_stays(tmp_path, name, text):
    path = tmp_path / name
    path.write_bytes(text.encode())
    before = parse_data(read_text(path), name)
    for _ in range(2):
        append(path, "all", ITEM)
    assert parse_data(read_text(path), name) == before | {"all": [*before.get("all", []), ITEM, ITEM]}
    after = path.read_bytes().decode()
    remaining = iter(after)
    assert all(character in remaining for character in text)
    assert all(f"# {comment.splitlines()[0]}" in after for comment in text.split("# ")[1:])
    assert ("\r\n" in text) == ("\r\n" in after)


def test_a_list_that_another_key_shares_is_left_alone(tmp_path):
    (path := tmp_path / "t.yaml").write_text(text := "all: &same [1]\nrest: *same\n")
    with pytest.raises(InputError, match="plain list"):
        append(path, "all", ITEM)
    assert path.read_text() == text
