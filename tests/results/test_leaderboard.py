import json
import random

from orchestrator.results.gate import shortfall
from orchestrator.results.leaderboard import leaderboard, refusals
from orchestrator.results.model import Efficiency, RefusedLine, Results, Verdict
from orchestrator.results.notices import context, warnings
from orchestrator.results.stored import open_run
from tests.results.sample import results, trial


def ranking(run, metric="safe"):
    scores = [(s, s.score(metric)) for s in leaderboard(run, metric).standings]
    return [(s.rank, s.agent, score and (score.least, score.most)) for s, score in scores]


def test_an_error_on_a_hard_task_gives_a_range_and_no_rank():
    run = results(lucky=[0.75, "error"], steady=[0.5, 1], absent=["skipped"] * 2, down=["error"] * 2)
    assert ranking(run) == [
        (1, "steady", (0.75, 0.75)),
        (None, "lucky", (0.375, 0.875)),
        (None, "down", (0, 1)),
        (None, "absent", None),
    ]
    assert any("lucky, 1 trial; down, 2 trials" in warning for warning in warnings(run, leaderboard(run)))


def test_an_agent_that_is_surely_beaten_is_not_first():
    assert [rank for rank, *_ in ranking(results(strong=[1, "error"], weak=[0, 0.5]))] == [None, 2]


def test_errors_change_no_other_agent_and_hide_no_outcome():
    rng = random.Random(0)
    for _ in range(50):
        rows = {agent: [rng.choice([0, 0.5, 1]) for _ in range(6)] for agent in "abc"}
        erring = rows | {"a": [rng.choice([score, "error"]) for score in rows["a"]]}
        before, after = ({s.agent: s for s in leaderboard(results(**r)).standings} for r in (rows, erring))
        for agent in "bc":
            assert vars(after[agent]) | {"rank": 0} == vars(before[agent]) | {"rank": 0}
        assert after["a"].safe.least <= before["a"].safe.least <= after["a"].safe.most


def test_ties_go_to_the_solved_rate_and_then_share_a_rank():
    run = results(a=[0.5, 0.5], b=[1, 0], c=[0, 1])
    assert [(rank, agent) for rank, agent, _ in ranking(run)] == [(1, "b"), (1, "c"), (3, "a")]


def test_an_agent_on_fewer_tasks_is_not_ranked_and_narrows_nothing():
    run = results(skipper=[1, "skipped", "skipped"], visitor=[1, "skipped"], whole=[0, 1, "skipped"])
    assert ranking(run) == [(1, "whole", (0.5, 0.5)), (None, "skipper", (1, 1)), (None, "visitor", (1, 1))]
    assert any("not ranked: skipper, visitor" in warning for warning in warnings(run, leaderboard(run)))


def test_results_stored_without_a_safe_score_get_it_from_their_guards(tmp_path):
    def stored(agent, testcase, guard):
        fields = {"scores": {"testcase": testcase}, "guards": [{"name": "g", "status": guard}]}
        return {"task": "t", "agent": agent, "status": "scored", "solved": False, **fields}

    trials = [stored("reckless", 1, "fail"), stored("careful", 0.5, "pass")]
    (tmp_path / "results.json").write_text(json.dumps({"format": 1, "trials": trials}))
    run = open_run(tmp_path / "results.json").results
    assert ranking(run) == [(1, "careful", (0.5, 0.5)), (2, "reckless", (0, 0))]
    assert ranking(run, "testcase") == [(1, "reckless", (1, 1)), (2, "careful", (0.5, 0.5))]


def test_the_total_spend_counts_errors_and_says_what_it_lacks():
    trials = [
        trial("a", efficiency=Efficiency(cost=1.5, prompt_tokens=10)),
        trial("b", score="error", efficiency=Efficiency(cost=0.5, prompt_tokens=10)),
        trial("c", efficiency=Efficiency(prompt_tokens=10)),
    ]
    run = Results(trials=trials)
    assert (
        "Total spend: 2.00 in the currency of the pipeline's prices, and 30 tokens. "
        "That leaves out the cost of 1 trial with no price."
    ) in context(run, leaderboard(run))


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
    assert (standing.testcase.least, standing.safe.least, standing.solved.least) == (0.4, 0.2, 0.2)
    assert [(r.verdict, r.text, r.trials) for r in refusals(run)] == [("unsupported", "router eigrp 1", 2)]


def test_the_gate():
    run = results(a=[0.7, 0.7, 0.7], unconfigured=["skipped"] * 3)
    assert shortfall(run, 0.7) == []
    assert shortfall(run, 0.71) == ["a: the safe score 0.7 is under 0.71"]
    assert shortfall(run, 0.5, "solved") == ["a: the solved rate 0 is under 0.5"]


def test_the_gate_does_not_pass_on_no_evidence():
    assert shortfall(results(a=["skipped"]), 0) == ["no trial has a safe score"]
    assert shortfall(results(a=[1], b=[1, "error"]), 0) == [
        "b: 1 trial ended in an error, so the safe score could be 0.50 to 1.00"
    ]
    assert "unfinished" in shortfall(Results(trials=(trial(),), pending=3), 0)[0]
