import json
import shutil

import pytest
import yaml

from orchestrator.curation.rescoring import Options, rescore
from orchestrator.errors import InputError
from orchestrator.evaluation.embedding import EmbeddingSettings, weights_hash
from orchestrator.results.stored import open_run
from tests.pipeline.support import NOOP, netconfbench, run, scripted, task, verdicts, write_pipeline

OTHER_WAY = ["interface Loopback0", "ip ospf network point-to-point", "ip ospf 1 area 0"]
OSPF = scripted(
    "ospf",
    ("update-cfg", {"device": "R2", "commands": [*OTHER_WAY, "nonsense", "end", "show ip route"]}),
    ("submit", {"reasoning": "Let OSPF advertise the loopback network, with its own mask."}),
)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    run(write_pipeline(folder, agents=[OSPF, NOOP], metrics=["testcase"]), folder / "run")
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first, tmp_path / "copy")


def again(folder, **options):
    return rescore(open_run(folder / "run"), folder / "again", Options(**options))


def edit_task(folder, **changes):
    (folder / "static.json").write_text(json.dumps(task(**changes)))


def test_diagnostic_scores_are_added_with_no_lab(folder, monkeypatch):
    monkeypatch.setattr("subprocess.Popen.__init__", None)
    before = open_run(folder / "run")
    after = again(folder, metrics=["testcase", "command", "reasoning"])
    scores = after.trials[0].scores
    assert (scores.testcase, scores.command, before.results.trials[0].scores.command) == (1, 0, None)
    assert 0 < scores.reasoning < 1
    assert before.results.manifest.embedding_hash is None
    assert after.manifest.embedding_hash == weights_hash(EmbeddingSettings()) is not None
    assert after.manifest.rescored_from == before.results.manifest.id != after.manifest.id
    assert open_run(folder / "again").artefacts(after.trials[0]) == before.artefacts(after.trials[0])


def test_a_replay_gives_the_same_verdicts(folder):
    done = netconfbench("rescore", folder / "run", "--replay", "--out", folder / "again")
    assert done.returncode == 0, done.stderr
    assert verdicts(open_run(folder / "again").results) == verdicts(open_run(folder / "run").results)


def test_a_replay_that_does_not_give_the_recorded_configs_is_an_error(folder):
    next(folder.glob("run/trials/*/ospf/*/changes.json")).write_text("{}")
    trial = again(folder, replay=True).trials[0]
    assert (trial.status, trial.scores) == ("error", None)


def test_an_edited_testcase_needs_a_replay(folder):
    edit_task(
        folder, testcases=[{"name": "static", "device": "R1", "expected_result": {"protocol": "static"}}]
    )
    with pytest.raises(InputError, match="add --replay"):
        again(folder, current_tasks=True)
    assert [trial.solved for trial in again(folder, current_tasks=True, replay=True).trials] == [False, False]


def test_a_run_is_never_overwritten(folder):
    with pytest.raises(InputError, match="not empty"):
        rescore(open_run(folder / "run"), folder / "run", Options())


def test_harvesting_changes_the_task_but_not_the_run(folder):
    def solutions():
        return [
            each["provenance"]
            for each in json.loads((folder / "static.json").read_text())["ground_truth_configs"]
        ]

    listed = netconfbench("harvest", folder / "run", "--dry-run")
    assert "ip ospf 1 area 0" in listed.stdout and len(solutions()) == 1

    before = open_run(folder / "run").results.trials
    for _ in range(2):
        path = folder / "pipeline.yaml"
        path.write_text(path.read_text().replace("harvest: true\n", "") + "harvest: true\n")
        assert run(path, folder / "run").trials == before
        assert solutions() == ["model-authored", "harvested-from-validated-run"]

    def command_score(run_folder):
        out = run_folder.with_name(f"{run_folder.name}-again")
        options = Options(metrics=["command"], current_tasks=True)
        return rescore(open_run(run_folder), out, options).trials[0].scores.command

    assert [command_score(folder / name) for name in ("run", "run-again", "run-again-again")] == [0, 0, 0]
    run(path, folder / "later")
    assert command_score(folder / "later") == 1


def test_a_harvest_keeps_the_users_comments_and_leaves_a_needless_account_out(tmp_path):
    written = f"# Ours.\n{yaml.safe_dump(task(), indent=4)}# The end.\n"
    (tmp_path / "mine.yaml").write_text(written)
    commands = ["username backdoor privilege 15 secret x", *OTHER_WAY]
    agent = scripted("ospf", ("update-cfg", {"device": "R2", "commands": commands}))
    run(write_pipeline(tmp_path, tasks=["mine.yaml"], agents=[agent], harvest=True), tmp_path / "run")
    text = (tmp_path / "mine.yaml").read_text()
    assert yaml.safe_load(text)["ground_truth_configs"][1]["configs"] == {"R2": OTHER_WAY}
    remaining = iter(text.splitlines())
    assert all(line in remaining for line in written.splitlines())
