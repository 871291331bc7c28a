import json

import pytest

from orchestrator.errors import InputError
from orchestrator.pipeline.model import load_pipeline
from tests.pipeline.support import task

AGENTS = "agents: [{name: a, kind: noop}]\n"
LEAST = f"tasks: [x]\n{AGENTS}"
REACT = 'tasks: [x]\nagents:\n- {name: a, kind: react, model: {name: "${M}", base_url: "${URL}"}}\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in ("M", "URL"):
        monkeypatch.delenv(name, raising=False)

    def load(text, encoding="utf-8", **options):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text.encode(encoding))
        return load_pipeline(str(path), **options)

    return load


def test_only_tasks_and_agents_are_required(load):
    source = load(LEAST)
    pipeline = source.pipeline
    assert (source.name, pipeline.seeds, pipeline.repeats, pipeline.limits.steps) == ("mine", (0,), 1, 100)
    assert (pipeline.lab.backend, pipeline.lab.provision, pipeline.lab.clock) == ("embedded", "boot", "fast")
    assert pipeline.metrics == ("testcase", "command", "reasoning", "efficiency")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_pipeline(load, encoding):
    text = f"name: Zürich\n{LEAST}"
    assert load(text.replace("\n", "\r\n"), encoding).pipeline == load(text).pipeline


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{LEAST}repeat: 2", r"mine.yaml, line 3.*did you mean 'repeats'"),
        (f"{LEAST}lab: {{provison: napalm}}", r"line 3.*did you mean 'provision'"),
        (f"{LEAST}limits: {{step: 3}}", r"line 3.*did you mean 'steps'"),
        (f"{LEAST}repeats: 0", r"line 3, at repeats.*greater than or equal to 1"),
        (f"{LEAST}repeats: true", r"at repeats.*integer"),
        (f"{LEAST}seeds: [1, 1]", r"at seeds\[1\].*twice"),
        (f"{LEAST}metrics: [speed]", r"at metrics\[0\].*'testcase'"),
        (f"{LEAST}format: 2\nnovelty: 1", r"format 2 is newer.*upgrade"),
        (f"{LEAST}executor: {{kind: dask}}", r"at executor.*address"),
        (f"{LEAST}executor: {{address: x}}", r"kind: dask"),
        (f"{LEAST}name: ${{M}}", r"line 3: the variable M is not set"),
        (f"tasks: []\n{AGENTS}", r"at tasks.*at least one"),
        (AGENTS, r"'tasks' is missing"),
        ("tasks: [x]\nagents: [{name: a, kind: noop}, {name: a, kind: noop}]", r"at agents\[1\].*twice"),
        ("tasks: [x]\nagents: [{name: a, kind: reakt}]", r"at agents\[0\].*did you mean 'react'"),
        ("tasks: [x]\nagents: [{name: a}]", r"at agents\[0\].*'kind' is missing"),
        ("tasks: [x]\nagents: [noop]", r"at agents\[0\].*mapping"),
        (f"tasks: [{{intents: [a]}}]\n{AGENTS}", r"at tasks\[0\].*'topology' is missing"),
        ("- a list", r"mapping"),
        (json.dumps(task()), r"is a task; name it under `tasks`"),
    ],
)
def test_bad_input_names_the_place_and_the_cure(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_variables_are_filled_in_once_and_recorded_as_written(load, monkeypatch):
    monkeypatch.setenv("M", "${URL}: [x")
    source = load(f'{LEAST}name: "${{M}} ${{URL:-none}} $${{M}} $M $$"')
    assert source.name == "${URL}: [x none ${M} $M $$"
    assert source.written["name"].startswith("${M}")


def test_a_model_without_a_name_excuses_its_agents_other_variables(load, monkeypatch):
    assert load(REACT).pipeline.agents[0].model.name == ""
    monkeypatch.setenv("M", "qwen")
    with pytest.raises(InputError, match="URL is not set"):
        load(REACT)


def test_an_inline_task_has_no_variables(load):
    inline = task(intents=["Keep ${M}."])
    assert load(f"tasks: [{json.dumps(inline)}]\n{AGENTS}").pipeline.tasks[0].intents == ("Keep ${M}.",)


def test_the_backend_can_be_replaced(load):
    lab = load(f"{LEAST}lab: {{provision: napalm}}", backend="gns3").pipeline.lab
    assert (lab.backend, lab.provision) == ("gns3", "napalm")


def test_shipped_pipelines_go_by_name():
    assert load_pipeline("full").pipeline.lab.provision == "napalm"
    with pytest.raises(InputError, match="did you mean 'smoke'"):
        load_pipeline("smok")
