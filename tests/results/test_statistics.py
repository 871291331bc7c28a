import random
from itertools import combinations
from statistics import fmean

import pytest
from scipy import stats

from orchestrator.results import statistics as s
from tests.results.sample import trial

# Student's sleep data (Biometrika, 1908): the gain in hours of one drug over the other, for ten patients.
SLEEP = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
TESTCASE = s.METRICS["testcase"]


def test_students_own_example():
    found = s.t_interval(SLEEP)
    assert (found.mean, found.low, found.high) == pytest.approx((1.58, 0.7001142, 2.4598858))
    assert s.paired_p(SLEEP) == pytest.approx(0.002833, abs=1e-6)


def test_worked_example_in_the_docs():
    found = s.score_interval([1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0, 0])
    assert (found.mean, found.low, found.high) == pytest.approx((0.6, 0.318, 0.882), abs=1e-3)


@pytest.mark.parametrize("tasks", [2, 6, 40])
def test_a_clean_sweep_gets_the_exact_binomial_interval(tasks):
    exact = stats.binomtest(tasks, tasks).proportion_ci()
    assert s.score_interval([1.0] * tasks) == s.Estimate(1.0, pytest.approx(exact.low), 1.0)
    assert s.score_interval([0.0] * tasks).high == pytest.approx(1 - exact.low)


def test_solving_one_more_task_never_lowers_the_interval():
    lows = [s.score_interval([1] * solved + [0] * (40 - solved)).low for solved in range(41)]
    assert lows == sorted(lows)


@pytest.mark.parametrize(("tasks", "rate"), [(10, 0.5), (10, 0.9), (40, 0.5), (40, 0.85), (40, 0.97)])
def test_intervals_cover_the_truth(tasks, rate):
    coverage = sum(
        stats.binom.pmf(solved, tasks, rate)
        for solved in range(tasks + 1)
        if (found := s.score_interval([1] * solved + [0] * (tasks - solved))).low <= rate <= found.high
    )
    assert coverage > 0.93


def test_repeats_neither_narrow_the_interval_nor_weigh_a_task_more():
    once = [trial(f"t{n}", score=score) for n, score in enumerate([1, 0, 0.5, 1])]
    assert (
        s.estimate(once * 10, TESTCASE)
        == s.estimate(once + once[:1] * 7, TESTCASE)
        == s.estimate(once, TESTCASE)
    )


def test_no_score_is_not_zero():
    assert s.estimate([trial(score=1), trial("u", score="error")], TESTCASE) == s.Estimate(1, None, None)
    assert s.estimate([trial(score=1)], s.METRICS["reasoning"]) is None


def test_paired_test_agrees_with_scipy():
    rng = random.Random(0)
    a, b = ([rng.random() for _ in range(40)] for _ in range(2))
    assert s.paired_p([x - y for x, y in zip(a, b, strict=True)]) == pytest.approx(
        stats.ttest_rel(a, b).pvalue
    )


def test_least_p_is_the_sign_tests():
    assert [s.least_p(n) for n in (1, 5, 6)] == pytest.approx(
        [stats.binomtest(n, n).pvalue for n in (1, 5, 6)]
    )


def test_holm():
    assert s.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("solved", range(6))
@pytest.mark.parametrize("k", [1, 3, 5])
def test_pass_rates_equal_a_count_of_every_draw(solved, k):
    draws = list(combinations([True] * solved + [False] * (5 - solved), k))
    assert s.pass_at_k(5, solved, k) == pytest.approx(fmean(map(any, draws)))
    assert s.pass_hat_k(5, solved, k) == pytest.approx(fmean(map(all, draws)))


def test_reliability_is_over_repeats_and_not_seeds():
    rows = {"a": [1, 1, 0], "b": [1, 1, 1]}
    repeats = [trial(task, score=x, repeat=n) for task, row in rows.items() for n, x in enumerate(row)]
    found = [figure for r in s.reliability(repeats) for figure in (r.k, r.any, r.all)]
    assert found == pytest.approx([1, 5 / 6, 5 / 6, 2, 1, 2 / 3, 3, 1, 1 / 2])
    assert s.reliability([trial(seed=0), trial(seed=1)]) == []
