"""Money, against a scripted model whose every reply is 100 tokens in and 10 out."""

import pytest

from orchestrator.errors import InputError
from orchestrator.pipeline.progress import Progress
from orchestrator.results.stored import open_run
from tests.agents.endpoint import Endpoint, Raw, tool
from tests.pipeline.support import NOOP, ROUTE, netconfbench, run, write_pipeline
from tests.results.sample import trial

SUBMIT = tool("submit")
WRITE = tool("update_config", device="R1", commands=[ROUTE])


def pipeline(folder, endpoint, price=10_000, **keys):
    """At this price a reply costs 1."""
    prices = {"prices": {"prompt": price, "completion": 0}} if price else {}
    agent = {"name": "paid", "kind": "react", "model": endpoint.model(retries=0, **prices)}
    return write_pipeline(folder, **{"agents": [agent], "metrics": ["testcase"]} | keys)


def test_a_corrected_price_asks_no_model_and_drops_no_trial(tmp_path):
    out = tmp_path / "run"
    with Endpoint(SUBMIT) as endpoint:
        before = run(pipeline(tmp_path, endpoint, repeats=2), out)
        after = run(pipeline(tmp_path, endpoint, 30_000), out)
    assert [each.efficiency.cost for each in before.trials + after.trials] == [1, 1, 3, 3]
    assert len(endpoint.requests) == 2
    assert after.manifest.agents[0].settings["model"]["prices"]["prompt"] == 30_000


def test_a_price_that_moves_where_a_trial_meets_its_own_cap_is_a_change(tmp_path):
    with Endpoint(SUBMIT) as endpoint:
        for price in (10_000, 20_000):
            run(pipeline(tmp_path, endpoint, price, limits={"cost": 2.5}), tmp_path / "run")
        with pytest.raises(InputError, match=r"limits\.cost"):
            run(pipeline(tmp_path, endpoint, 30_000, limits={"cost": 2.5}), tmp_path / "run")
    assert len(endpoint.requests) == 1


def test_an_error_is_tried_once_more_and_what_it_used_is_counted(tmp_path):
    with Endpoint(WRITE, Raw(500), WRITE, SUBMIT) as endpoint:
        [healed] = run(pipeline(tmp_path, endpoint), tmp_path / "healed").trials
    assert (healed.solved, [mark.kind for mark in healed.marks]) == (True, ["retried"])
    assert (healed.efficiency.cost, healed.spent) == (2, 3)
    assert "Total spend: 3.00" in netconfbench("report", tmp_path / "healed").stdout
    with Endpoint(Raw(500)) as endpoint:
        [failed] = run(pipeline(tmp_path, endpoint), tmp_path / "failed").trials
    assert (failed.status, len(endpoint.requests)) == ("error", 2)


def test_a_run_stops_within_its_cap_and_resumes(tmp_path):
    out = tmp_path / "run"
    with Endpoint(SUBMIT) as endpoint:
        path = pipeline(tmp_path, endpoint, repeats=4)
        stopped = netconfbench("run", path, "--out", out, "--max-cost", 2.5, "--jobs", 4)
        assert (stopped.returncode, len(endpoint.requests)) == (3, 2)
        assert "2.00 USD spent" in stopped.stderr and " left" in stopped.stderr
        results = open_run(out).results
        assert (results.pending, "cap on cost" in results.manifest.stopped) == (2, True)

        listed = netconfbench("run", path, "--out", out, "--dry-run").stdout
        assert [line.split()[0] for line in listed.splitlines()[:4]] == ["keep", "keep", "run", "run"]
        assert "200 prompt and 20 completion tokens, costing 2.00 USD" in listed
        assert "mean of its scored trials here (2)" in listed

        assert netconfbench("run", path, "--out", out, "--max-cost", 4).returncode == 0
    results = open_run(out).results
    assert (len(endpoint.requests), results.pending, results.manifest.stopped) == (4, 0, None)


def test_a_dry_run_guesses_and_touches_nothing(tmp_path):
    with Endpoint(SUBMIT) as endpoint:
        done = netconfbench("run", pipeline(tmp_path, endpoint), "--dry-run", cwd=tmp_path)
    assert (done.returncode, endpoint.requests) == (0, [])
    assert "run     static, paid, seed 0, repeat 0" in done.stdout
    assert "rests on a guess" in done.stdout and "Estimated cost: " in done.stdout
    assert not (tmp_path / "runs").exists()


def test_a_cap_needs_prices_for_models_alone(tmp_path):
    with Endpoint(SUBMIT) as endpoint, pytest.raises(InputError, match="add `prices`"):
        run(pipeline(tmp_path, endpoint, None, max_cost=1), tmp_path / "run")
    assert run(write_pipeline(tmp_path, agents=[NOOP], max_cost=1), tmp_path / "run").pending == 0


def test_the_time_left_follows_the_effort_left(capsys):
    long, short, now = trial("long"), trial("short"), [0]
    with Progress({long.key: 30, short.key: 10}, now=lambda: now[0]) as progress:
        now[0] = 90
        progress.ended(long)
    assert "about 0:00:30 left" in capsys.readouterr().err
