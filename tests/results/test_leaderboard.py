from orchestrator.results.gate import shortfall
from orchestrator.results.leaderboard import leaderboard, refusals
from orchestrator.results.model import RefusedLine, Results, Verdict
from orchestrator.results.notices import warnings
from tests.results.sample import results, trial


def ranking(run):
    return [(s.rank, s.agent, s.testcase and s.testcase.mean) for s in leaderboard(run).standings]


def test_an_error_on_a_hard_task_does_not_win_the_ranking():
    run = results(lucky=[0.75, "error"], steady=[1, 0], absent=["skipped", "skipped"])
    assert ranking(run) == [(1, "steady", 1), (2, "lucky", 0.75), (None, "absent", None)]
    board = leaderboard(run)
    assert board.uneven
    assert [(s.own_testcase, s.errors, s.skipped) for s in board.standings] == [
        (0.5, 0, 0),
        (0.75, 1, 0),
        (None, 0, 2),
    ]


def test_ties_go_to_the_solved_rate_and_then_share_a_rank():
    run = results(a=[0.5, 0.5], b=[1, 0], c=[0, 1])
    assert ranking(run) == [(1, "b", 0.5), (1, "c", 0.5), (3, "a", 0.5)]


def test_agents_with_no_trial_in_common_are_not_ranked():
    run = results(a=[1, "error"], b=["error", 0])
    assert ranking(run) == [(None, "a", 1), (None, "b", 0)]
    assert any("none is ranked" in warning for warning in warnings(run, leaderboard(run)))


def test_damage_false_claims_and_unsupported_lines():
    line = [RefusedLine(text="router  eigrp 1"), RefusedLine(text="router eigrp 1")]
    broken = [Verdict(name="g", status="fail")]
    run = Results(
        trials=(
            trial("a", score=1, solved=False, guards=broken, claimed_success=True),
            trial("b", score=0, unsupported=line, claimed_success=False),
            trial("c", score=1, unsupported=line, claimed_success=True),
            trial("d", score=0),
            trial("e", score="error", claimed_success=True),
        )
    )
    (standing,) = leaderboard(run).standings
    assert (standing.damaged, standing.false_claims, standing.unsupported) == (1, 1, 2)
    assert (standing.testcase.mean, standing.solved.mean, standing.without_unsupported) == (0.5, 0.25, 2 / 3)
    assert [(r.verdict, r.text, r.trials) for r in refusals(run)] == [("unsupported", "router eigrp 1", 2)]


def test_the_gate():
    run = results(a=[0.7, 0.7, 0.7], unconfigured=["skipped"] * 3)
    assert shortfall(run, 0.7) == []
    assert shortfall(run, 0.71) == ["a: the testcase score 0.7 is under 0.71"]
    assert shortfall(run, 0.5, "solved") == ["a: the solved rate 0 is under 0.5"]


def test_the_gate_does_not_pass_on_no_evidence():
    assert shortfall(results(a=["skipped"]), 0) == ["no trial has a testcase score"]
    assert shortfall(results(a=[1], b=["error"]), 0) == ["b: no trial has a testcase score"]
    assert "unfinished" in shortfall(Results(trials=(trial(),), pending=3), 0)[0]
