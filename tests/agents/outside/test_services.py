import json
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator.agents.outside import bridge
from orchestrator.agents.outside.harness import open_relay
from orchestrator.agents.outside.services import open_services
from orchestrator.agents.specs import ModelSpec, runs_programs
from tests.agents.endpoint import Endpoint, Say
from tests.agents.outside.program import OFF_THE_SHELF, program
from tests.agents.support import run, spec


def test_the_prompt_the_config_and_the_model_need_no_glue(bench):
    command = [sys.executable, "-c", OFF_THE_SHELF, "{{MCP_CONFIG}}", "{{TASK_PROMPT}}"]
    with Endpoint(Say("Why.")) as endpoint:
        outcome = run(bench, "command", {"steps": 7}, command=command, mcp=True, model=endpoint.model())
    assert outcome.reasoning == "Why.", bench.logs
    for told in ("R1 must reach", "MCP server", "7 tool calls"):
        assert told in endpoint.sent()


def test_the_bridge_leads_a_network_of_its_own_to_the_sockets(bench):
    ani = bench.ani()
    agent = '(read -r _; "$1" -c "$3" "$MCP_CONFIG" hi; echo)'
    script = f'ip link set lo up; "$1" -m {bridge.__name__} "$2" | {agent}'
    with (
        Endpoint(Say("Why.")) as endpoint,
        open_relay(ModelSpec(**endpoint.model()), ani) as relay,
        open_services(ani, relay, mcp=True, mount=Path("/unseen"), bridged=True) as services,
    ):
        config = {"MCP_CONFIG": str(services.folder / "mcp.json"), "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        alone = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
        command = [*alone, "sh", "-c", script, "sh", sys.executable, services.folder, OFF_THE_SHELF]
        with subprocess.Popen(command, env=services.for_sdks | config, stdout=subprocess.PIPE) as inside:
            inside.stdout.readline()
            inside.kill()
    assert ani.submission.reasoning == "Why."


def test_it_can_start_in_an_empty_folder_with_an_empty_home(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "agent.py").write_text(
        "import json, os\n"
        "folders = [os.getcwd(), os.environ['HOME']]\n"
        "print(json.dumps([folders, [os.listdir(each) for each in folders], os.getenv('XDG_CONFIG_HOME')]))"
    )
    run(bench, "command", folder=tmp_path, command=[sys.executable, "agent.py"], empty=["folder", "home"])
    (folder, home), contents, settings = json.loads(bench.logs["stdout"])
    assert (folder != home, contents, settings) == (True, [[], []], None)
    assert not Path(folder).exists()


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("command", {"command": ["x", "{{MCP_CONFIG}}"]}, "needs `mcp: true`"),
        ("command", {"command": ["x"], "env": {"A": "{{MODEL_BASE_URL}}"}}, "needs a `model`"),
        ("command", {"command": ["x", "{{MCP_CONFIGS}}"]}, "did you mean 'MCP_CONFIG'"),
        ("container", {"image": "x", "mcp": True, "command": ["{{MCP_CONFIG}}"]}, "needs `loopback: true`"),
    ],
)
def test_a_placeholder_that_would_stay_empty_is_refused(kind, keys, message):
    with pytest.raises(ValueError, match=message):
        spec(kind, **keys)


def test_whether_an_agent_runs_programs():
    assert runs_programs(spec("react", model={"name": "m"})) is False
    assert runs_programs(spec("command", command=["x"])) is True
    assert runs_programs(spec("container", image="x", runs_programs=False)) is False


@pytest.mark.parametrize("allowed", [False, True])
def test_the_providers_own_tools_can_be_kept_from_it(bench, allowed):
    ani = bench.ani()
    with (
        Endpoint(Say("hi")) as endpoint,
        open_relay(ModelSpec(**endpoint.model()), ani) as relay,
        open_services(ani, relay, mcp=False, provider_tools=allowed) as services,
    ):
        text = "post('/v1/responses', dict(input='hi', tools=[dict(type='web_search')]))"
        subprocess.run(program(text, sys.executable), env=services.variables, check=True)
    assert ("tools" in endpoint.requests[0].body) == allowed
    assert ("provider: web_search" in str(bench.entries("note"))) != allowed
