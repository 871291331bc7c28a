"""Once settled, the network must be where it would be an hour later."""

import contextlib
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.lab.settling import CAP_SECONDS
from tests.lab.embedded import inside
from tests.lab.networks import ring
from tests.labs import boot, configure, link, pings, show

FIRST = "R1 Gi0/0 <-> R2 Gi0/1"
DIRECT, AROUND = "10.0.1.2", "10.0.4.1"


def routes(lab):
    tables = (show(lab, f"R{n}", "show ip route") for n in range(1, 5))
    return [re.sub(r"\d\d:\d\d:\d\d", "", table) for table in tables]


def next_hops_now(lab, device, prefix):
    found = re.search(rf"{prefix} (.*(\n +\[.*)*)", show(lab, device, "show ip route"))
    return re.findall(r"via ([\d.]+)", found[1]) if found else []


def next_hops(lab, device="R1", prefix="10.255.0.2/32"):
    """After checking that no route would have changed with more time."""
    settled = routes(lab)
    lab.wait(200)
    assert routes(lab) == settled
    return next_hops_now(lab, device, prefix)


def cut_silently(lab, cut=True):
    """R2 no longer hears R1, nor R1 it, and neither loses its carrier."""
    for device, port in (("R1", "eth0"), ("R2", "eth0")):
        queue = f"add dev {port} root pfifo limit 0" if cut else f"del dev {port} root"
        with lab.changing():
            inside.host(lab, device).check_output(f"tc qdisc {queue}")


@pytest.mark.parametrize("protocol", ["ospf", "ebgp", "rip", "isis"])
def test_first_convergence_failover_and_withdrawal(protocol):
    with boot(*ring(4, protocol)) as lab:
        assert next_hops(lab) == [DIRECT]
        assert pings(lab, "R1", "10.255.0.3 source Loopback0")
        lab.set_link(link(FIRST), False)
        assert next_hops(lab) == [AROUND]
        lab.set_link(link(FIRST), True)
        assert next_hops(lab) == [DIRECT]
        cut_silently(lab)
        assert next_hops(lab) == [AROUND]
        cut_silently(lab, False)
        assert next_hops(lab) == [DIRECT]
        configure(lab, "R2", "interface Loopback0\n shutdown")
        assert next_hops(lab) == []


def filter_silently(lab):
    """As `cut_silently`, but the sender's kernel cannot tell that its packets are lost."""
    for device, interface in (("R1", "Gi0/0"), ("R2", "Gi0/1")):
        port = f"interface {interface}\n no ip unreachables\n ip access-group 100 in"
        configure(lab, device, f"access-list 100 deny ip any any\n{port}")


def drops(lab):
    return int(re.search(r"dropped (\d+)", show(lab, "R1", "show ip bgp neighbors 10.255.0.2"))[1])


@pytest.mark.parametrize(("cut", "delay"), [(cut_silently, 0), (filter_silently, 0), (filter_silently, 3)])
def test_a_session_outlives_an_outage_that_its_igp_repairs(cut, delay):
    with boot(*ring(4, "ibgp")) as lab:
        assert next_hops_now(lab, "R1", "172.16.2.0/24") == ["10.255.0.2"]
        # Not always 0: when both ends dial at once, a session can come up and be replaced.
        before = drops(lab)
        cut(lab)
        configure(lab, "R2", "router bgp 1\n no network 172.16.2.0 mask 255.255.255.0")
        lab.wait(5)
        # As on a slow machine, the kernel backs off while lab time hardly moves.
        time.sleep(delay)
        lab.wait(200)
        assert next_hops(lab) == [AROUND]
        assert next_hops(lab, prefix="172.16.2.0/24") == []
        assert drops(lab) == before


def test_a_change_of_policy_is_waited_for():
    with boot(*ring(4, "ebgp")) as lab:
        assert next_hops(lab) == [DIRECT]
        configure(lab, "R1", "route-map NONE deny 10\nrouter bgp 1\n neighbor 10.0.1.2 route-map NONE in")
        assert next_hops(lab) == [AROUND]


def test_timers_that_an_agent_sets_are_waited_for():
    links, configs = ring(4, "ospf")
    for device, interface in (("R1", "Gi0/0"), ("R2", "Gi0/1")):
        configs[device] += f"\ninterface {interface}\n ip ospf dead-interval 250"
    with boot(links, configs) as lab:
        assert next_hops(lab) == [DIRECT]


def test_vrrp_holds_steady_and_fails_over():
    port = "interface Gi0/0\n ip address 10.0.0.{} 255.255.255.0\n"
    configs = {f"R{n}": f"{port.format(n)} vrrp 1 ip 10.0.0.9\n vrrp 1 priority {n}0" for n in (1, 2)}
    configs["H"] = port.format(3)
    links = [f"{node} Gi0/0 <-> SW Gi0/{number}" for number, node in enumerate(configs)]
    with boot(links, configs, {"H": "host", "SW": "switch"}) as lab:
        for _ in range(20):
            assert "Backup" in show(lab, "R1", "show vrrp brief")
            lab.wait(7)
        lab.set_link(link(links[1]), False)
        assert "Master" in show(lab, "R1", "show vrrp brief")
        assert pings(lab, "H", "10.0.0.9")


def test_a_network_that_never_settles_is_no_error():
    links, configs = ring(4, "ospf")
    configs["R1"] += "\ninterface Gi0/0\n ip mtu 1400"
    with boot(links, configs) as lab:
        assert not lab.settle()
        assert CAP_SECONDS <= lab.now() < 2 * CAP_SECONDS
        configure(lab, "R1", "interface Gi0/0\n no ip mtu")
        assert next_hops(lab) == [DIRECT]


def uptimes(lab):
    output = show(lab, "R1", "show ip bgp summary")
    return [int(h) * 3600 + int(m) * 60 + int(s) for h, m, s in re.findall(r" (\d\d):(\d\d):(\d\d) ", output)]


def test_sessions_hold_through_an_hour_of_leaps_and_show_their_age():
    with boot(*ring(4, "ibgp")) as lab:
        assert lab.settle()
        lab.wait(3600)
        assert len(uptimes(lab)) == 2
        assert all(3600 <= age <= lab.now() for age in uptimes(lab))


def test_the_clock_does_not_leap_past_a_daemon_that_cannot_run():
    with boot(*ring(4, "ospf")) as lab, ThreadPoolExecutor(1) as pool:
        assert lab.settle()
        daemon = inside.daemons(lab, "ospfd")[0]
        daemon.suspend()
        with contextlib.ExitStack() as stack:
            stack.callback(lab.close)
            end = lab.now() + 500
            waiting = pool.submit(lab.wait, 500)
            with pytest.raises(TimeoutError):
                waiting.result(0.5)
            assert lab.now() < end - 400
            daemon.resume()
            waiting.result(400)


@pytest.mark.parametrize("daemon", ["ospfd", "bgpd", "zebra"])
def test_a_daemon_that_dies_is_started_again_from_the_config(daemon):
    with boot(*ring(4, "ibgp")) as lab:
        before = routes(lab)
        inside.daemons(lab, daemon)[0].kill()
        # What is left of it must not hold the clock.
        lab.wait(400)
        assert routes(lab) == before
        assert [each.daemon for each in lab.restarts()] == [daemon]


def test_a_daemon_that_keeps_dying_stays_down_until_its_config_changes():
    with boot(*ring(4, "ospf")) as lab:
        before = routes(lab)
        for _ in range(3):
            for daemon in inside.daemons(lab, "ospfd"):
                daemon.send_signal(signal.SIGSEGV)
            lab.wait(1)
            assert lab.settle()
        assert inside.daemons(lab, "ospfd") == []
        assert len(lab.restarts()) == 12
        assert "signal 11" in lab.restarts()[0].cause
        for router in ("R1", "R2", "R3", "R4"):
            configure(lab, router, "router ospf 1\n maximum-paths 3")
        assert routes(lab) == before


@pytest.mark.long
@pytest.mark.parametrize("protocol", ["ospf", "ebgp", "ibgp", "rip", "isis"])
def test_the_fast_and_real_clocks_agree(protocol):
    def tables(clock):
        with boot(*ring(4, protocol), clock=clock) as lab:
            first = routes(lab)
            cut_silently(lab)
            return first, routes(lab)

    assert tables("fast") == tables("real")
