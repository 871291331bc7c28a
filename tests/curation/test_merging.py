import shutil

import pytest

from orchestrator.curation.merging import merge
from orchestrator.errors import InputError
from orchestrator.pipeline.plan import Selection
from orchestrator.results.folder import RunFolder
from orchestrator.results.stored import open_run
from tests.pipeline.support import NOOP, REFERENCE, events, netconfbench, run, task, write_pipeline
from tests.support import ROOT


@pytest.fixture(scope="module")
def halves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("halves")
    for agent in ("reference", "noop"):
        run(write_pipeline(folder), folder / agent, Selection(agents=[agent]))
    return folder


def test_two_shares_make_one_run_that_the_pipeline_finds_finished(halves, tmp_path):
    done = netconfbench("merge", halves / "reference", halves / "noop", "--out", tmp_path / "all")
    assert done.returncode == 0, done.stderr
    merged, part = open_run(tmp_path / "all"), open_run(halves / "reference")
    assert merged.results.trials == (*part.results.trials, *open_run(halves / "noop").results.trials)
    assert merged.artefacts(merged.results.trials[0]) == part.artefacts(part.results.trials[0])
    assert part.results.manifest.id in merged.results.manifest.ancestors
    assert run(halves / "pipeline.yaml", tmp_path / "all").trials == merged.results.trials
    assert events(tmp_path / "all", "stage") == []


def test_a_second_score_is_a_repeat_a_copy_is_not_and_a_score_makes_good_an_error(halves, tmp_path):
    run(halves / "pipeline.yaml", tmp_path / "again", Selection(agents=["noop"]))
    broken = shutil.copytree(halves / "noop", tmp_path / "broken")
    with RunFolder(broken) as folder:
        failed = {"status": "error", "scores": None, "stages": {}}
        folder.save(folder.stored.results.trials[0].model_copy(update=failed))
    runs = [open_run(path) for path in (broken, halves / "noop", tmp_path / "again", halves / "noop")]
    trials = merge(runs, tmp_path / "all").trials
    assert [(trial.status, trial.repeat) for trial in trials] == [("scored", 0), ("scored", 1)]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"limits": {"steps": 3}}, "the limits"),
        ({"task_data": task(intents=["Another."])}, "the task 'static'"),
        ({"agents": [REFERENCE | {"name": "noop"}]}, "the settings of the agent 'noop'"),
        ({"metrics": ["testcase"]}, "the metrics, which `rescore` can align"),
    ],
)
def test_runs_that_do_not_compare_are_refused(halves, tmp_path, change, why):
    run(write_pipeline(tmp_path, **{"agents": [NOOP]} | change), tmp_path / "other")
    with pytest.raises(InputError, match=why):
        merge([open_run(halves / "noop"), open_run(tmp_path / "other")], tmp_path / "all")
    assert not (tmp_path / "all").exists()


def test_a_run_of_the_first_release_comes_through_whole(tmp_path):
    old = open_run(ROOT / "tests/pipeline/format1/run")
    assert merge([old], tmp_path).trials == old.results.trials
    react = old.results.trials[3]
    assert open_run(tmp_path).artefacts(react) == old.artefacts(react)
    assert old.artefacts(react).changes.applied
