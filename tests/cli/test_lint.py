import json

from click.testing import CliRunner

from orchestrator.cli.lint import command

CONFIG = "hostname R1\n!\nntp server 10.0.0.1\nmpls ip\nip rooting\n"


def lint(tmp_path, text, *flags):
    path = tmp_path / "r1.cfg"
    path.write_text(text)
    return CliRunner().invoke(command, [str(path), *flags])


def test_json_gives_each_line_its_number_and_verdict(tmp_path):
    (file,) = json.loads(lint(tmp_path, CONFIG, "--json").stdout)["files"]
    found = [(line["number"], line["verdict"]) for line in file["lines"]]
    assert found == [(1, "implemented"), (3, "inert"), (4, "unsupported"), (5, "invalid")]


def test_the_exit_status_says_whether_every_line_is_taken(tmp_path):
    result = lint(tmp_path, CONFIG + "\x1b[2J\n")
    assert result.exit_code == 1
    assert "r1.cfg:4: unsupported: mpls ip\n" in result.stdout
    assert "invalid: \\x1b[2J" in result.stdout
    assert lint(tmp_path, "hostname R1\n").exit_code == 0
