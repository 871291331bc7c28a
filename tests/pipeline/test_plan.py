import sys

import pytest

from orchestrator.errors import InputError
from orchestrator.pipeline.effort import effort
from orchestrator.pipeline.manifest import describe_run
from orchestrator.pipeline.model import load_pipeline
from orchestrator.pipeline.plan import Selection, make_plan
from orchestrator.task.model import Task
from tests.pipeline.support import NOOP, REFERENCE, task, write_pipeline

MODEL = {"name": "m", "base_url": "http://127.0.0.1:9/v1"}


@pytest.fixture
def plan(tmp_path):
    def plan(task_data=None, selection=None, **keys):
        return make_plan(
            load_pipeline(str(write_pipeline(tmp_path, task_data, **keys))), selection or Selection()
        )

    return plan


def marks(plan):
    return [planned.job.key.fingerprint for planned in plan.trials]


def test_every_agent_attempts_every_task_seed_and_repeat(plan):
    planned = plan(tasks=["static.json", task(task_name="inline")], seeds=[0, 3], repeats=2).trials
    keys = {(p.job.key.task, p.job.key.agent, p.job.key.seed, p.job.key.repeat) for p in planned}
    assert len(planned) == len(keys) == 16
    assert {key[0] for key in keys} == {"static", "inline"}
    assert all((p.job.task == p.job.entry.task) == (p.job.key.seed == 0) for p in planned)


def test_the_longest_task_starts_first_but_results_keep_the_pipelines_order(plan):
    outage = [{**task()["testcases"][0], "name": "Cut", "links_down": ["R1 Gi0/0"]}]
    made = plan(tasks=["static.json", task(task_name="long", guards=outage)])
    assert [each.job.key.task for each in made.trials] == ["long", "long", "static", "static"]
    assert [task for task, *_ in made.slots()] == ["static", "static", "long", "long"]


def test_claims_and_their_outages_add_to_the_effort():
    def of(**keys):
        claim = {"source": "R1", "to": "R2", **keys}
        return effort(Task.model_validate(task(guards=[{"name": "Kept", "traffic": [claim]}])))

    plain = effort(Task.model_validate(task()))
    assert plain < of() < of(both_ways=True) < of(both_ways=True, expect="unchanged")
    assert of() < of(links_down="R1 Gi0/0") < of(links_down="R1 Gi0/0", expect="unchanged")


def test_the_command_line_selects(plan):
    chosen = plan(selection=Selection(["sta*"], ["noop"]), tasks=["static.json", task(task_name="inline")])
    assert [(p.job.key.task, p.job.key.agent) for p in chosen.trials] == [("static", "noop")]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"selection": Selection(tasks=["statc"])}, "matches no task.*did you mean 'static'"),
        ({"selection": Selection(agents=["nop"])}, "no agent.*did you mean 'noop'"),
        ({"tasks": ["absent.json"]}, "pipeline.yaml.*no task file at .*absent.json"),
        ({"tasks": ["static.json", task()]}, "two tasks are called 'static'"),
        ({"task_data": task(testcases=[])}, "static.json.*testcases"),
        ({"agents": [{"name": "a", "kind": "command", "command": ["./absent"]}]}, "agent 'a'.*absent"),
        ({"repeats": 10**9}, "the limit is"),
        ({"metrics": ["reasoning"], "embedding": {"model": "./absent"}}, "absent"),
        ({"executor": {"kind": "dask", "address": "x"}, "approval": {"writes": "all"}}, "unattended"),
    ],
)
def test_bad_input_is_refused_while_planning(plan, keys, message):
    with pytest.raises(InputError, match=message):
        plan(**keys)


def test_agents_without_a_model_are_left_out_with_one_line(monkeypatch):
    monkeypatch.delenv("MODEL", raising=False)
    full = make_plan(load_pipeline("full"), Selection(["routing/static-backup"]))
    assert [each.spec.name for each in full.contestants] == ["reference", "noop", "ansible"]
    [note] = full.notes
    assert note.startswith("skipped single-turn, react: ") and "MODEL=" in note and "\n" not in note


def test_a_task_with_an_unsupported_line_is_skipped_unless_it_says_to_drop_it(plan):
    configs = {"R1": "router eigrp 1\n"}
    assert all("router eigrp 1" in p.skip for p in plan(task(startup_configs=configs)).trials)
    assert not any(p.skip for p in plan(task(startup_configs=configs, drop_unsupported=True)).trials)


@pytest.mark.parametrize(
    "change",
    [
        {"task_data": task(intents=["Another."])},
        {"limits": {"steps": 3}},
        {"lab": {"clock": "real"}},
        {"seeds": [1]},
        {"agents": [REFERENCE | {"solution": "model-0001"}, NOOP | {"kind": "reference"}]},
    ],
)
def test_the_fingerprint_follows_task_agent_and_settings(plan, change):
    assert not set(marks(plan())) & set(marks(plan(**change)))


@pytest.mark.parametrize(
    "change",
    [
        {"metrics": ["testcase"]},
        {"limits": {"steps": 100}},
        {"task_data": task(difficulty="hard", category="other")},
        {"task_data": task(ground_truth_configs=[])},
    ],
)
def test_the_fingerprint_ignores_what_changes_no_outcome(plan, change):
    assert marks(plan(agents=[NOOP])) == marks(plan(agents=[NOOP], **change))


def test_the_reference_is_known_by_the_solution_that_it_replays(plan):
    other = [{"solution_id": "model-0001", "configs": {"R1": ["ip route 0.0.0.0 0.0.0.0 192.0.2.2"]}}]
    assert marks(plan(agents=[REFERENCE])) != marks(
        plan(task(ground_truth_configs=other), agents=[REFERENCE])
    )


def test_a_new_key_is_no_new_agent_but_another_setting_is(plan):
    def mark(**env):
        return marks(plan(agents=[{"name": "a", "kind": "command", "command": ["true"], "env": env}]))

    assert mark(API_KEY="a", MAX_TOKENS="1") == mark(API_KEY="b", MAX_TOKENS="1")
    assert mark(API_KEY="a", MAX_TOKENS="1") != mark(API_KEY="a", MAX_TOKENS="2")


def test_models_are_crossed_with_styles(plan, monkeypatch):
    monkeypatch.delenv("UNSET", raising=False)
    warm = MODEL | {"label": "warm", "params": {"temperature": 1}}
    absent = {"name": "${UNSET:-}", "base_url": "${UNSET}"}
    styles = ["single-turn", {"name": "text", "kind": "react", "tools": "text"}]
    made = plan(agents=[NOOP, {"models": [MODEL, warm, absent], "styles": styles}])
    agents = {agent.name: agent for agent in describe_run(made, []).agents}
    assert list(agents) == ["noop", "single-turn-m", "text-m", "single-turn-warm", "text-warm"]
    assert [each.job.key.agent for each in made.trials] == list(agents)
    settings = agents["text-warm"].settings
    assert (settings["tools"], settings["model"]["params"]) == ("text", {"temperature": 1})
    assert "tools" not in agents["single-turn-warm"].settings
    assert made.notes[0].startswith("skipped single-turn-model3, text-model3")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"models": [MODEL, MODEL], "styles": "react"}, "'react-m' is there twice; give a model a `label`"),
        ({"models": [MODEL], "styles": ["react", "raect"]}, r"agents\[0\].styles\[1\].*raect"),
        ({"models": [MODEL], "styles": [{"kind": "react", "tool": 1}]}, "did you mean 'tools'"),
        ({"models": [MODEL], "styles": [{"kind": "react", "model": MODEL}]}, "takes its model from"),
        ({"models": [MODEL]}, "'styles' is missing"),
    ],
)
def test_a_bad_crossing_is_refused(plan, entry, message):
    with pytest.raises(InputError, match=message):
        plan(agents=[entry])


def test_the_fingerprint_ignores_how_the_run_is_carried_out(plan):
    patient = {"name": "a", "kind": "react", "model": MODEL | {"retries": 9, "max_concurrent": 2}}
    before = plan(agents=[patient | {"model": MODEL}])
    assert marks(before) == marks(plan(agents=[patient], name="other", executor={"jobs": 9}, harvest=True))


def test_the_fingerprint_follows_an_agents_script(plan, tmp_path):
    agents = [{"name": "mine", "kind": "command", "command": [sys.executable, "agent.py"]}]
    (tmp_path / "agent.py").write_text("pass")
    before = marks(plan(agents=agents))
    (tmp_path / "agent.py").write_text("print()")
    assert marks(plan(agents=agents)) != before


@pytest.mark.parametrize(
    "agent",
    [
        {"kind": "command", "command": [sys.executable, "agent.py"]},
        {"kind": "command", "command": [sys.executable, "-m", "agent"]},
        {"kind": "python", "function": "agent:solve"},
    ],
)
def test_the_fingerprint_follows_what_an_agent_imports_and_no_other_file(plan, tmp_path, agent):
    agents = [{"name": "mine", **agent}]
    (tmp_path / "parts").mkdir()
    (tmp_path / "agent.py").write_text("import json\ndef solve(episode):\n    from parts.first import step")
    (tmp_path / "parts/first.py").write_text("import agent, deep")
    (tmp_path / "deep.py").write_text("pass")
    before = marks(plan(agents=agents))
    (tmp_path / "plot.py").write_text("import agent")
    assert marks(plan(agents=agents)) == before
    (tmp_path / "deep.py").write_text("print()")
    assert marks(plan(agents=agents)) != before


def test_the_manifest_has_the_model_but_no_secret_or_solution(plan, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    monkeypatch.setenv("WHICH", "qwen")
    model = MODEL | {"name": "${WHICH}", "api_key_env": "TOKEN", "params": {"temperature": 0.2}}
    agent = {"name": "mine", "kind": "command", "command": ["true"], "env": {"T": "${TOKEN}"}, "model": model}
    manifest = describe_run(plan(agents=[agent], tasks=[task()]), [])
    assert (manifest.agents[0].model, manifest.agents[0].settings["model"]["params"]) == (
        "qwen",
        model["params"],
    )
    assert "hunter2" not in manifest.model_dump_json()
    assert "ip route" not in manifest.model_dump_json()
