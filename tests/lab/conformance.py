"""What every lab must do. A backend's tests subclass `Conformance`, and give it two fixtures:

- `settings` (class scope): its LabSettings;
- `inspect`: a function from a lab and a device to a testinfra host for that node.
"""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import InputError, LabError
from orchestrator.lab.launch import open_lab
from orchestrator.lab.protocol import Restart
from orchestrator.router.features.files import FLASH_BYTES
from tests.labs import configure, link, make_task, pings, show

SERIAL = "R1 S0/0 <-> Far end.2 S0/0"
ACCESS = "R1 Gi0/0 <-> SW Gi0/1"
FAR = "Far end.2"


def network():
    return make_task(
        ["H1 Gi0/0 <-> SW Gi0/0", ACCESS, SERIAL],
        {
            "H1": """
                interface Gi0/0
                 ip address 10.0.0.2 255.255.255.0
                ip default-gateway 10.0.0.1
            """,
            "R1": """
                hostname R1
                interface Gi0/0
                 ip address 10.0.0.1 255.255.255.0
                interface Gi0/3
                 description spare
                interface S0/0
                 ip address 10.0.1.1 255.255.255.0
            """,
            FAR: """
                interface S0/0
                 ip address 10.0.1.2 255.255.255.0
                ip route 10.0.0.0 255.255.255.0 10.0.1.1
            """,
        },
        {"H1": "host", "SW": "switch"},
    )


class Conformance:
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, settings):
        with open_lab(network(), settings) as lab:
            yield lab

    def test_packets_cross_a_switch_and_a_router(self, lab):
        assert pings(lab, "H1", "10.0.1.2")

    def test_a_change_has_taken_effect_once_settled(self, lab):
        configure(lab, FAR, "ip route 192.0.2.0 255.255.255.0 10.0.1.1")
        assert "192.0.2.0/24 [1/0] via 10.0.1.1" in show(lab, FAR, "show ip route")
        assert "ip route 192.0.2.0 255.255.255.0 10.0.1.1" in lab.running_config(FAR)
        configure(lab, FAR, "no ip route 192.0.2.0 255.255.255.0 10.0.1.1")
        assert "192.0.2.0" not in show(lab, FAR, "show ip route")

    def test_each_terminal_has_its_own_mode(self, lab):
        with contextlib.closing(lab.terminal("R1")) as one, contextlib.closing(lab.terminal("R1")) as two:
            assert one.send("configure terminal").prompt == one.prompt == "R1(config)#"
            assert one.send("frobnicate").error == "syntax"
            assert two.send("").prompt == two.prompt == "R1#"
        with pytest.raises(LabError, match="closed"):
            one.send("end")

    def test_a_device_keeps_its_name_whatever_its_hostname(self, lab):
        configure(lab, FAR, "hostname R1")
        assert "10.0.1.2" in lab.running_config(FAR)
        assert "10.0.1.2" not in lab.running_config("R1")

    def test_an_interface_with_no_link_exists_and_is_down(self, lab):
        assert show(lab, "R1", "show ip interface brief | include 0/3").split()[-2:] == ["down", "down"]

    @pytest.mark.parametrize("cable", [SERIAL, ACCESS, "SW Gi0/1 <-> R1 Gi0/0"])
    def test_a_cable_can_be_pulled_and_plugged(self, lab, cable):
        lab.set_link(link(cable), False)
        assert show(lab, "R1", "show ip route connected").count("\nC ") == 1
        lab.set_link(link(cable), True)
        assert pings(lab, "H1", "10.0.1.2")

    def test_a_shutdown_is_seen_at_the_far_end(self, lab):
        configure(lab, "R1", "interface S0/0\n shutdown")
        assert "10.0.0.0" not in show(lab, FAR, "show ip route")
        configure(lab, "R1", "interface S0/0\n no shutdown")
        assert pings(lab, FAR, "10.0.0.2")

    def test_files_keep_their_bytes(self, lab):
        lab.put_file("R1", "../odd name", bytes(range(256)))
        assert lab.get_file("R1", "../odd name") == bytes(range(256))
        assert lab.get_file(FAR, "../odd name") is None

    def test_a_full_flash_is_no_fault_of_the_lab(self, lab):
        with pytest.raises(InputError, match="No space"):
            lab.put_file("R1", "large", bytes(FLASH_BYTES + 1))

    def test_lab_time_passes(self, lab):
        before = lab.now()
        lab.wait(1.5)
        assert lab.now() >= before + 1.5

    def test_status_is_live(self, lab):
        status = lab.status(FAR)
        assert 0 < status.uptime_seconds <= lab.now()
        assert status.cpu_percent >= 0
        assert 2**20 < status.memory_bytes < 2**30

    def test_it_says_what_runs_it(self, lab, settings):
        description = lab.describe()
        assert description.backend == settings.backend
        assert description.frr[0].isdigit()
        assert description.kernel[0].isdigit()

    def test_many_threads_may_use_it_at_once(self, lab):
        def work(number):
            configure(lab, "R1", f"ip route 198.51.100.{number} 255.255.255.255 10.0.1.2")
            return f"198.51.100.{number}" in show(lab, "R1", "show ip route static")

        with ThreadPoolExecutor(6) as pool:
            assert all(pool.map(work, range(1, 7)))

    def test_what_it_lacks_is_bad_input(self, lab):
        with pytest.raises(InputError, match="no node 'R9'"):
            lab.terminal("R9")
        with pytest.raises(InputError, match="switch"):
            lab.running_config("SW")
        with pytest.raises(InputError, match="no link"):
            lab.set_link(link("R1 Gi0/0 <-> H1 Gi0/0"), False)
        with pytest.raises(InputError, match="cannot wait"):
            lab.wait(-1)
        lab.check()

    @pytest.mark.parametrize("method", ["absent", "_router", "traffic._inside", "__class__"])
    def test_a_node_offers_only_its_methods(self, lab, method):
        with pytest.raises(LabError, match="no method"):
            lab.call("R1", method)

    def test_a_node_has_its_ports_and_no_way_out(self, lab, inspect):
        node = inspect(lab, "R1")
        port = lab.ports("R1")["GigabitEthernet0/0"]
        assert "10.0.0.1" in node.interface(port).addresses
        assert node.sysctl("net.ipv4.ip_forward") == 1
        assert inspect(lab, "H1").sysctl("net.ipv4.ip_forward") == 0
        assert node.check_output("ip route show default") == ""

    def test_a_bare_lab_has_the_same_ports_and_no_startup_config(self, lab, settings):
        with open_lab(network(), settings, bare=True) as bare:
            assert "interface GigabitEthernet0/3" in bare.running_config("R1")
            assert "10.0.0.1" not in bare.running_config("R1")
            assert "10.0.0.2" in bare.running_config("H1")
        bare.close()
        with pytest.raises(LabError, match="closed"):
            bare.running_config("R1")
        assert pings(lab, "H1", "10.0.1.2")

    def test_a_dead_daemon_is_started_again(self, settings, inspect):
        with open_lab(network(), settings) as lab:
            assert lab.settle()
            node = inspect(lab, FAR)
            pid = node.process.get(comm="staticd").pid
            node.check_output(f"kill -9 {pid}; while ps -o stat= -p {pid} | grep -qv Z; do sleep 0.01; done")
            assert lab.settle()
            assert node.process.get(comm="staticd").pid != pid
            assert lab.restarts() == [Restart(FAR, "staticd", "staticd was ended by signal 9")]
            assert pings(lab, "H1", "10.0.1.2")
