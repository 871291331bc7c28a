import asyncio

import asyncssh
import pytest

from orchestrator.ani.briefing import Briefing
from orchestrator.ani.limits import Limits
from orchestrator.ani.network import cut
from orchestrator.ani.operations import REFUSED
from orchestrator.ani.session import Ani
from orchestrator.ani.ssh import serve_ssh
from orchestrator.ani.watch import WatchedTerminal
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.rpc.messages import RpcError
from orchestrator.task.model import Task
from tests.ani.support import ROUTE
from tests.labs import boot, make_task


def update(ani, *commands, device="R1"):
    return ani.call("update-cfg", {"device": device, "commands": list(commands)})["results"]


def errors(results):
    return [result.get("error") for result in results]


def validate(ani, command, device="R1"):
    return ani.call("execute_validation", {"device": device, "command": command})["output"]


def test_a_subset_has_every_link_that_touches_it(bench):
    topology = bench.ani().call("get-topology", {"devices": ["SW1"]})["topology"]
    assert (topology["nodes"], len(topology["links"]), topology["kinds"]) == (["SW1"], 2, {"SW1": "switch"})
    assert len(bench.ani().call("get-topology", {"devices": []})["topology"]["nodes"]) == 4


def test_a_write_goes_on_after_errors_and_they_are_recorded(bench):
    ani = bench.ani()
    results = update(ani, "enable", "conf t", "ip rout3 x", "router eigrp 1", "exit", "conf t", ROUTE)
    assert errors(results)[:4] == [None, None, "syntax", "unsupported"]
    assert "^" in results[2]["message"]
    assert [(line.device, line.text) for line in ani.journal.invalid] == [("R1", "ip rout3 x")]
    assert [line.text for line in ani.journal.unsupported] == ["router eigrp 1"]
    assert bench.solved()


def test_each_call_starts_in_global_mode(bench):
    ani = bench.ani()
    update(ani, "interface Loopback5")
    assert errors(update(ani, "ip address 10.5.5.5 255.255.255.255")) == ["syntax"]


def test_exec_commands_work_after_end_and_exit_loses_nothing(bench):
    results = update(bench.ani(), "end", "show ip interface brief", "exit", "configure terminal", ROUTE)
    assert errors(results) == [None] * 5
    assert "10.0.0.1" in results[1]["output"]
    assert bench.solved()


def test_a_device_keeps_its_name_after_hostname(bench):
    ani = bench.ani()
    assert errors(update(ani, "hostname Other", ROUTE)) == [None, None]
    assert "192.0.2.2" in validate(ani, "show ip route")


def test_a_name_with_a_space_makes_no_odd_prompt():
    with boot([], {"New York": ""}) as lab:
        ani = Ani(lab, Briefing.of(make_task([], {"New York": ""})))
        assert errors(update(ani, "interface Loopback0", device="New York")) == [None]
    assert ani.journal.applied == {"New York": ["interface Loopback0"]}


def test_a_banner_is_text_and_must_be_closed(bench):
    ani = bench.ani()
    assert errors(update(ani, "banner motd ^C\nconfigure terminal\nenable\n^C")) == [None]
    assert "configure terminal\nenable" in bench.lab.running_config("R1")
    assert errors(update(ani, "banner login #", ROUTE)) == [None, "syntax"]
    assert not bench.solved()


def test_the_applied_lines_replay_to_the_same_config(bench):
    ani = bench.ani()
    replayed = load_config(bench.lab.running_config("R2")).config
    update(ani, "interface Loopback7", "description one", "bad line", device="R2")
    update(ani, "banner exec #", "never closed", device="R2")
    update(ani, "banner motd #", "hello", "#", "end", "conf t", "interface Loopback8", "end", device="R2")
    assert not any(line.failed for line in apply_commands(replayed, ani.journal.applied["R2"]))
    assert replayed.render() == load_config(bench.lab.running_config("R2")).config.render()


def test_hosts_can_be_read_but_not_written(bench):
    ani = bench.ani()
    assert errors(update(ani, "hostname X", device="H1")) == ["refused"]
    assert "Success rate is 100" in validate(ani, "ping 10.1.0.1", "H1")
    with pytest.raises(RpcError, match="SW1 is an unmanaged switch"):
        validate(ani, "show version", "SW1")


def test_another_partys_router_is_closed_on_every_way_in(bench):
    data = bench.task.to_data()
    data["topology"]["closed"] = ["R2"]
    ani = Ani(bench.lab, Briefing.of(Task.model_validate(data)))
    assert ani.call("get-task", {})["hints"]["read_only_devices"] == ["R2"]
    assert errors(update(ani, "hostname X", device="R2")) == ["refused"]
    assert WatchedTerminal(ani, "R2").send("configure terminal").error == "refused"
    assert "10.0.0.2" in validate(ani, "show ip interface brief", "R2")

    async def upload(login):
        options = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
        async with asyncssh.connect(**vars(login), **options) as connection:
            await asyncssh.scp(__file__, (connection, "flash:upload"))

    with serve_ssh(ani) as ssh:
        asyncio.run(upload(ssh.logins["R1"]))
        with pytest.raises(asyncssh.Error, match="not yours to configure"):
            asyncio.run(upload(ssh.logins["R2"]))
    assert bench.lab.get_file("R1", "upload")
    assert bench.lab.get_file("R2", "upload") is None


def test_control_characters_are_refused(bench):
    assert errors(update(bench.ani(), "description x\x15shutdown")) == ["refused"]


@pytest.mark.parametrize(
    "command",
    [
        "show version\nconfigure terminal",
        "show run | redirect flash:x",
        "clear ip bgp *",
        "debug ip packet",
        "reload",
        "conf t",
        "write memory",
        "",
    ],
)
def test_validation_refuses_all_but_reading(bench, command):
    ani = bench.ani()
    before = bench.lab.running_config("R1")
    with pytest.raises(RpcError) as caught:
        validate(ani, command)
    assert caught.value.code == REFUSED
    assert bench.lab.running_config("R1") == before
    assert bench.lab.get_file("R1", "x") is None


def test_long_output_comes_whole(bench):
    ani = bench.ani()
    update(ani, "banner motd #", *(f"line {number}" for number in range(500)), "#")
    assert validate(ani, "show running-config | include ^line [0-9]").count("line") == 500
    update(ani, "no banner motd")
    assert cut("abcdef", 4) == "abcd\n[2 more characters left out]"


def test_validation_waits_for_the_protocols_off_the_agents_clock(bench, monkeypatch):
    ani = bench.ani(Limits(seconds=3600))
    settle, stood_still = bench.lab.settle, []

    def watched_settle():
        before = ani.clock.seconds
        settled = settle()
        stood_still.append(ani.clock.seconds == before)
        return settled

    monkeypatch.setattr(bench.lab, "settle", watched_settle)
    ospf = ["router ospf 1", "network 0.0.0.0 255.255.255.255 area 0"]
    reply = ani.call("batch_configure_devices", {"device_ips": ["10.0.0.1", "R2"], "commands": ospf})
    assert {name: errors(each["results"]) for name, each in reply["devices"].items()} == {
        "R1": [None, None],
        "R2": [None, None],
    }
    assert "192.0.2.2" in validate(ani, "show ip route ospf")
    validate(ani, "show ip route")
    assert stood_still == [True]
    ani.call("batch_configure_devices", {"device_ips": ["R1", "R2"], "commands": ["no router ospf 1"]})


@pytest.mark.parametrize("address", ["198.51.100.77", "2001:db8::77", "elsewhere.invalid"])
def test_an_address_outside_the_lab_is_refused_before_any_write(bench, address):
    with pytest.raises(RpcError, match="no device"):
        bench.ani().call("batch_configure_devices", {"device_ips": ["R1", address], "commands": [ROUTE]})
    assert not bench.solved()


def test_status_figures_are_live(bench):
    ani = bench.ani()
    update(ani, "ip route 198.51.100.0 255.255.255.0 10.0.0.1", device="R2")
    ask = {"device_ip": "192.0.2.2", "metrics": ["cpu", "memory", "interface"]}
    before = ani.call("check_device_status", ask)
    validate(ani, "ping 10.0.0.2")
    after = ani.call("check_device_status", ask)
    assert before["device"] == "R2"
    assert after["memory"]["used_bytes"] > 0
    assert after["cpu"]["percent"] >= 0
    first, second = (each["interface"]["GigabitEthernet0/0"] for each in (before, after))
    assert second["input_packets"] >= first["input_packets"] + 5
    assert (second["status"], second["protocol"]) == ("up", "up")


def test_ssh_lines_are_recorded_and_follow_the_rules(bench):
    ani = bench.ani()
    router, host = WatchedTerminal(ani, "R1"), WatchedTerminal(ani, "H1")
    for line in ["", "terminal length 0", "configure terminal", "nonsense", ROUTE, "end"]:
        router.send(line)
    assert host.send("show ip route").error is None
    assert host.send("configure terminal").error == "refused"
    assert [entry.via for entry in bench.transcript] == ["ssh"] * 7
    assert (ani.journal.applied, len(ani.journal.invalid), ani.calls) == ({"R1": [ROUTE]}, 1, 0)
    ani.close("submitted")
    assert router.send("configure terminal").closed
    assert bench.solved()
