import json
import pickle
import shutil
import signal
import subprocess
import sys

import pytest

from orchestrator.errors import InputError
from orchestrator.results.folder import RunFolder, TranscriptLog
from orchestrator.results.model import AgentInfo, Artefacts, Entry, Manifest
from orchestrator.results.stored import open_run, trial_directory
from tests.results.sample import MANIFEST, outcome, store, trial
from tests.support import ROOT, need


def test_a_trial_comes_back_whole_and_private(tmp_path):
    done, artefacts = pickle.loads(pickle.dumps(outcome(0, "weak", 1)))
    store(tmp_path / "run", [(done, artefacts)])
    run = open_run(tmp_path / "run")
    assert (run.results.trials, run.artefacts(done)) == ((done,), artefacts)
    assert [path for path in [run.path, *run.path.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_results_json_keeps_the_public_shape(tmp_path):
    store(tmp_path, [(trial(), None), (trial("u", score="error"), None)])
    document = json.loads((tmp_path / "results.json").read_text())
    scored, error = document["trials"]
    assert document["format"] == 1
    assert scored["scores"] == {
        "testcase": 1,
        "safe": 1,
        "command": None,
        "precision": None,
        "recall": None,
        "reasoning": None,
    }
    assert set(scored) >= {
        "task",
        "agent",
        "seed",
        "repeat",
        "status",
        "stop_reason",
        "solved",
        "testcases",
        "unsupported",
    }
    assert set(scored["efficiency"]) >= {"seconds", "rounds", "calls", "prompt_tokens", "completion_tokens"}
    assert (error["status"], error["scores"]) == ("error", None)


def test_a_trial_that_leaves_the_plan_stays_on_disk(tmp_path):
    kept, error, edited = trial("a"), trial("b", score="error"), trial("c", fingerprint="old")
    store(tmp_path, [(done, None) for done in (kept, error, edited)])
    with RunFolder(tmp_path) as folder:
        folder.plan(MANIFEST, [kept.key, error.key, trial("c", fingerprint="new").key])
        results = folder.finish().results
        assert (results.trials, results.pending, results.manifest.finished) == ((kept, error), 1, None)
        folder.plan(MANIFEST, [edited.key])
        assert folder.finish().results.trials == (edited,)


def test_a_partial_plan_adds_to_the_run(tmp_path):
    store(tmp_path, [(trial(agent="weak"), None)])
    with RunFolder(tmp_path) as folder:
        folder.plan(Manifest(agents=[AgentInfo(name="new")]), [trial(agent="new").key], partial=True)
        folder.save(trial(agent="new"))
        results = folder.finish().results
    assert [t.agent for t in results.trials] == [a.name for a in results.manifest.agents] == ["weak", "new"]


def test_a_retry_starts_a_new_transcript_and_a_torn_line_is_dropped(tmp_path):
    with RunFolder(tmp_path) as folder:
        for text in ("first", "second \u2028 attempt"):
            path = folder.begin(trial().key)
            TranscriptLog(path).append(Entry(kind="note", text=text))
        with path.open("a") as file:
            file.write('{"kind": "no')
        folder.save(trial())
    assert [entry.text for entry in open_run(tmp_path).artefacts(trial()).transcript] == [
        "second \u2028 attempt"
    ]
    assert "first" in next(tmp_path.rglob("*.earlier/transcript.jsonl")).read_text()


def test_odd_names_stay_inside_and_apart(tmp_path):
    names = [
        "../../x",
        "a/b",
        "a-b",
        "a b",
        "..",
        ".",
        "",
        "/",
        "<script>",
        "é",
        "è",
        "n" * 400,
        "a\0",
        "a\n",
    ]
    texts = {name: f"config of {name}\r\n" for name in names}
    run = store(tmp_path / "run", [(trial(name, name), Artefacts(final=texts)) for name in names])
    assert [done.task for done in run.results.trials] == names
    assert run.artefacts(run.results.trials[0]).final == texts
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_half_a_surrogate_pair_does_not_lose_the_trial(tmp_path):
    run = store(tmp_path, [(trial(reason="a\ud800"), None)])
    assert run.results.trials[0].reason == "a?"


def test_a_second_writer_and_a_foreign_folder_are_refused(tmp_path):
    with RunFolder(tmp_path / "run"), pytest.raises(InputError, match="another process"):
        RunFolder(tmp_path / "run")
    RunFolder(tmp_path / "run").close()
    with pytest.raises(InputError, match="not a run's"):
        RunFolder(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


WRITER = """
import sys
from pathlib import Path
from orchestrator.results.files import StorageError
from orchestrator.results.folder import RunFolder
from orchestrator.results.stored import open_run
from tests.results.sample import MANIFEST, outcome

path, outcomes = Path(sys.argv[1]), [outcome(n, "weak", 2) for n in range(30)]
with RunFolder(path) as folder:
    folder.plan(MANIFEST, [done.key for done, _ in outcomes])
    try:
        for done, artefacts in outcomes:
            if not folder.stored.trial(done.key):
                folder.begin(done.key)
                folder.save(done, artefacts)
                print("saved", flush=True)
    except StorageError as error:
        run = open_run(path)
        whole = sum((t, run.artefacts(t)) in outcomes for t in run.results.trials)
        print(f"whole={whole} partial={len(list(path.rglob('*.partial')))} {error}")
"""


def test_a_kill_while_saving_loses_nothing(tmp_path):
    outcomes = [outcome(n, "weak", 2) for n in range(30)]
    for kills in (1, 2, 3):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, tmp_path], cwd=ROOT, stdout=subprocess.PIPE
        ) as writer:
            writer.stdout.readline()
            writer.send_signal(signal.SIGKILL)
        run = open_run(tmp_path)
        assert len(run.results.trials) >= kills
        assert [(t, run.artefacts(t)) for t in run.results.trials] == outcomes[: 30 - run.results.pending]


def test_a_full_disk_is_named_and_damages_nothing(tmp_path):
    need(subprocess.run(["unshare", "-rm", "true"], check=False).returncode == 0, "user namespaces")
    script = 'mount -t tmpfs -o size=300k none "$1" && exec "$2" -c "$3" "$1/run"'
    command = ["unshare", "-rm", "sh", "-c", script, "sh", tmp_path, sys.executable, WRITER]
    *saved, last = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert saved
    assert last.startswith(f"whole={len(saved)} partial=0 cannot write")
    assert "No space left on device" in last


def test_results_open_without_the_trials_folder_or_on_their_own(tmp_path):
    run = store(tmp_path / "run", [outcome(0, "weak", 1)])
    shutil.copy(run.path / "results.json", tmp_path / "mailed.json")
    shutil.rmtree(run.path / "trials")
    for path in (run.path, run.path / "results.json", tmp_path / "mailed.json"):
        assert open_run(path).results == run.results
        assert open_run(path).artefacts(run.results.trials[0]) == Artefacts()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2}', "upgrade NetConfBench"),
        ('{"format": 1, "trials": [', "not JSON"),
        ('{"task_name": "x"}', "names no format"),
        (
            '{"format": 1, "trials": [{"task": "t", "agent": "a", "status": "scored"}]}',
            "trials.0: .*has scores",
        ),
    ],
)
def test_what_is_wrong_with_a_file_is_named(tmp_path, text, message):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(InputError, match=message):
        _ = open_run(tmp_path).results


def test_keys_from_a_later_version_are_ignored(tmp_path):
    later = {"task": "t", "agent": "a", "status": "skipped", "stop_reason": "new", "added": 1}
    (tmp_path / "results.json").write_text(json.dumps({"format": 1, "trials": [later], "added": 1}))
    assert open_run(tmp_path).results.trials == (trial(score="skipped", stop_reason="new"),)


@pytest.mark.parametrize("reference", ["../private", "link"])
def test_a_run_cannot_pull_outside_files_into_its_report(tmp_path, reference):
    (tmp_path / "private").write_text("private")
    run = store(tmp_path / "run", [(trial(), None)])
    (run.path / "link").symlink_to(tmp_path / "private")
    file = run.path / trial_directory(trial()) / "trial.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"logs": {"x": reference}}))
    with pytest.raises(InputError, match="outside"):
        open_run(run.path).artefacts(trial())
