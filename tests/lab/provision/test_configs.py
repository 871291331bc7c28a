import pytest

from orchestrator.lab.provision.configs import collect, provisioned_lab
from orchestrator.lab.settings import LabSettings
from tests.labs import make_task, need_lab, pings, show

BANNER = "banner motd ^C\n  {{ not a template }}\n\n!!!\ninterface Fake0 ^C\n"
CONFIGS = {
    "R1": f"""hostname Edge\r\n{BANNER}interface Gi0/0\n description 100% "invalid input" $HOME\n"""
    " ip address 10.0.0.1 255.255.255.252\ninterface Gi0/3\n shutdown\n"
    "ip route 192.0.2.0 255.255.255.0 10.0.0.2\n",
    "core 2": "interface Gi0/0\n ip address 10.0.0.2 255.255.255.252\n"
    "interface Loopback0\n ip address 192.0.2.1 255.255.255.0\n",
}


def state(provision):
    need_lab()
    task, settings = make_task(["R1 Gi0/0 <-> core 2 Gi0/0"], CONFIGS), LabSettings(provision=provision)
    with provisioned_lab(task, settings) as lab:
        assert pings(lab, "R1", "192.0.2.1")
        commands = ("show ip route", "show ip interface brief", "show startup-config")
        return collect(lab, task, settings), [show(lab, name, each) for name in CONFIGS for each in commands]


@pytest.fixture(scope="module")
def booted():
    return state("boot")


def test_boot_keeps_the_text_of_a_config(booted):
    assert BANNER in booted[0]["R1"]
    assert ' description 100% "invalid input" $HOME\n' in booted[0]["R1"]


@pytest.mark.parametrize("provision", ["napalm", "ansible"])
def test_every_way_of_provisioning_gives_the_same_state(booted, provision):
    assert state(provision) == booted
