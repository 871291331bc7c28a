import csv
import io
from xml.etree import ElementTree

import pytest

from orchestrator.results.exports import charts, export
from orchestrator.results.model import Results, Verdict
from orchestrator.results.table import print_table
from orchestrator.results.text import score
from tests.results.sample import MANIFEST, results, trial, troubled

RUN = results(playbooks=[1, 1], weak=[0.5, "error"], strong=["skipped", "skipped"])
ODD = "[bold red]x[/] \x1b]0;title\x07 | <b>&\n![a](http://example.invalid/a) \u202e\0"
ODD_RUN = Results(
    trials=(
        trial(ODD, ODD, 0, testcases=[Verdict(name=ODD, status="fail", expected="up", seen=ODD)]),
        trial("u", ODD, "error", reason=ODD),
    )
)


def rows(run):
    return list(csv.DictReader(io.StringIO(export(run, "csv"))))


def test_csv_has_a_row_for_each_trial_and_blanks_for_no_score():
    found = [
        (r["agent"], r["status"], r["solved"], r["testcase"], r["reasoning"], r["suite"]) for r in rows(RUN)
    ]
    assert found[2:4] == [("weak", "scored", "false", "0.5", "", "1.0"), ("weak", "error", "", "", "", "1.0")]
    assert len(found) == 6


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), ("\t@A1", "'@A1"), ("-2", "'-2"), ("a;+1", "a;'+1"), ("a=1, b-c", "a=1, b-c")],
)
def test_a_spreadsheet_finds_no_formula(text, cell):
    assert rows(Results(trials=(trial(reason=text),)))[0]["reason"] == cell


def test_junit_counts_and_explains():
    root = ElementTree.fromstring(export(RUN, "junit"))
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "1", "1", "2"]
    assert [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")] == [
        6,
        1,
        1,
        2,
    ]
    failure = ElementTree.fromstring(export(ODD_RUN, "junit")).find(".//failure")
    assert "expected: up\n  seen: [bold red]x[/] \\x1b]0;title\\x07 | <b>&" in failure.text


def test_markdown_keeps_its_tables_whatever_the_names():
    assert "| playbooks | 1.00 |" in export(RUN, "markdown")
    text = export(ODD_RUN, "markdown")
    assert [markup for markup in ("<b>", "![", "http://", "\x1b") if markup in text] == []
    for table in (block for block in text.split("\n\n") if block.startswith("|")):
        assert len({line.replace("\\|", "").count("|") for line in table.splitlines()}) == 1


def test_the_terminal_shows_markup_and_controls_as_text(capsys):
    print_table(ODD_RUN)
    text = capsys.readouterr().out
    assert "[bold red]x[/] \\x1b]0;title\\x07" in text
    assert not set(text) & set("\x1b\x07\0\u202e")


def test_every_form_says_what_was_measured(capsys):
    print_table(RUN)
    for text in (capsys.readouterr().out, export(RUN, "markdown"), export(RUN, "junit")):
        for words in (
            "not the IETF draft's own",
            "NetConfBench 1.0",
            "Lab: embedded",
            "scripted per task",
            "ceiling",
        ):
            assert words in text


def test_every_form_counts_limits_spend_and_programs(capsys):
    run = Results(manifest=MANIFEST, trials=[done for done, _ in troubled()])
    print_table(run)
    for text in (capsys.readouterr().out, export(run, "markdown"), export(run, "junit")):
        assert "weak, 2 at the step limit, 1 at the token limit" in text
        assert "Total spend: 0.6000 USD" in text
        assert "Could run programs of their own, which makes some tasks easier: strong." in text


def test_the_tables_list_unsupported_and_marked_trials_and_excuse_none():
    text = export(Results(trials=[done for done, _ in troubled()]), "markdown")
    assert "| weak | routing/vrrp-gateways | unsolved | router eigrp 1 | 1 | 0 |" in text
    assert "| weak | qos/voice | unsolved | restarted: ospfd on Edge | 1 | 0 |" in text
    assert "| weak | 0.42 | 0.06-0.83 | 0.58 | 0.17 | 0.00-0.88 |" in text
    assert "| strong | 0.75 to 0.92 |" in text
    assert "Without failed" not in text


def test_latex_has_the_leaderboard_and_keeps_names_as_text():
    text = export(Results(manifest=MANIFEST, trials=[done for done, _ in troubled()]), "latex")
    assert (
        r"3 & weak & 0.42 {\scriptsize[0.06, 0.83]} & 0.58 & 0.17 {\scriptsize[0.00, 0.88]} "
        r"& 3/6 & 4,000 & 0.0100 \\"
    ) in text.splitlines()
    assert "- & strong & 0.75 to 0.92" in text
    odd = export(Results(trials=[trial(agent=r"a_b & 5% \input{x} $#^~")]), "latex")
    assert r"a\_b \& 5\% \textbackslash{}input\{x\} \$\#\textasciicircum{}\textasciitilde{} &" in odd


def texts(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_each_chart_is_an_svg_with_its_figures():
    run = Results(manifest=MANIFEST, trials=[done for done, _ in troubled()])
    files = charts.files(run, "testcase")
    assert list(files) == [
        f"{name}.svg"
        for name in ("leaderboard", "by-category", "by-difficulty", "by-cost", "by-tokens", "by-seconds")
    ]
    assert {"strong (errors left)", "0.75 to 0.92", "weak", "0.58"} <= set(texts(files["leaderboard.svg"]))
    assert "easy, 3 tasks" in texts(files["by-difficulty.svg"])
    assert "Mean cost (USD) of a trial" in texts(files["by-cost.svg"])


def test_a_chart_keeps_names_as_text():
    name = r"_<b>&$\frac$ 模型"
    assert texts(charts.sheet(Results(trials=[trial(agent=name)]), "safe")).count(name) == 2


def test_rounding_never_makes_a_perfect_score():
    assert [score(x) for x in (0.998, 0.002, 0.9999999, 0, None)] == ["0.99", "0.01", "1.00", "0.00", "-"]


def test_a_narrow_terminal_splits_a_table_and_breaks_no_name(capsys, monkeypatch):
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "60"}.items():
        monkeypatch.setenv(name, value)
    agents = [f"a-long-name-{n}" for n in range(6)]
    print_table(results(**{agent: [1] for agent in agents}))
    headers = [line for line in capsys.readouterr().out.splitlines() if "Task" in line]
    assert [[agent for agent in agents if agent in line] for line in headers] == [agents[:3], agents[3:]]
