"""Marking, policing and queueing, on real packets."""

import re

import pytest

from orchestrator.evaluation.testcases import run_testcases
from orchestrator.router.features.qos.rates import Rates
from tests.labs import boot, configure, make_task, pings, show
from tests.router.features.edge import H1_B, H2, H2_V6, blocked, holds, out, parsed

CLASSES = """
    class-map VOICE
     match dscp ef
    class-map GOLD
     match dscp af31
    class-map SILVER
     match dscp af21
    """


def attach(lab, policy, port="Gi0/1", direction="output"):
    configure(lab, "R1", CLASSES)
    configure(lab, "R1", policy)
    configure(lab, "R1", f"interface {port}\n bandwidth 2000\n service-policy {direction} P")


def about(kbps):
    return {"min": 0.85 * kbps, "max": 1.15 * kbps}


def flow(dscp, offered, delivered=None, **keys):
    expected = {"delivered_kbps": about(delivered)} if delivered else {}
    return out("udp", 5000, dscp=dscp, offered_kbps=offered, **expected, **keys)


@pytest.mark.parametrize(("port", "direction"), [("Gi0/0", "input"), ("Gi0/1", "output")])
def test_the_first_class_that_fits_marks_the_packet(site, port, direction):
    attach(
        site,
        f"""
        access-list 1 permit {H1_B}
        class-map match-any WEB
         match protocol http
         match precedence 1
        class-map match-all BOTH
         match access-group 1
         match class-map WEB
         match not ip dscp af11
        class-map TELNET
         match protocol telnet
        policy-map P
         class class-default
          set ip precedence 2
         class BOTH
          set dscp ef
         class WEB
          set dscp af41
         class TELNET
          drop
        """,
        port,
        direction,
    )
    holds(
        site,
        out("tcp", 80, source=H1_B, dscp_seen="ef"),
        out("tcp", 80, source=H1_B, dscp="af11", dscp_seen="af41"),
        out("tcp", 80, to=H2_V6, dscp_seen="af41"),
        out(dscp="af13", dscp_seen="af41"),
        out(source=H1_B, dscp="af31", dscp_seen="cs2"),
        out(to=H2_V6, dscp="af31", dscp_seen="af31"),
        blocked(out("tcp", 23)),
    )


def test_an_output_policy_sees_what_the_input_policy_set(site):
    attach(site, "policy-map P\n class class-default\n  set qos-group 7\n  set dscp af31", "Gi0/0", "input")
    configure(
        site,
        "R1",
        """
        class-map SEVEN
         match qos-group 7
         match dscp af31
         match input-interface Gi0/0
         match packet length min 500
        policy-map OUT
         class SEVEN
          set dscp cs5
        interface Gi0/1
         service-policy output OUT
        """,
    )
    holds(site, out(size=600, dscp_seen="cs5"), out(dscp_seen="af31"))


def test_policers_drop_or_mark_what_exceeds(site):
    attach(
        site,
        """
        policy-map P
         class VOICE
          police 500k
         class GOLD
          police cir percent 25 pir percent 50
           exceed-action set-dscp-transmit af33
         class SILVER
          police rate 50 pps
        """,
        "Gi0/0",
        "input",
    )
    by_dscp = {"af31": about(500), "af33": about(500)}
    flows = [flow("ef", 2000, 500), flow("af31", 3000, kbps_by_dscp=by_dscp), flow("af21", 2000, 400)]
    holds(site, {"flows": [*flows, flow(0, 3000, 3000)]})
    report = show(site, "R1", "show policy-map interface Gi0/0 input class GOLD")
    assert "cir 500000 bps, bc 15625 bytes" in report
    total, *colours = map(int, re.findall(r"(\d+) packets", report))
    assert len(colours) == 3 and min(colours) > 0 and sum(colours) == total
    assert parsed(site, "show policy-map")[0]["class_police_cir"] == "500000"


def test_classes_get_their_share_of_the_interfaces_bandwidth(site):
    attach(site, "policy-map P\n class VOICE\n  priority 400\n class GOLD\n  bandwidth percent 50")
    voice = flow("ef", 300, 300, size=200, delay_ms={"max": 30})
    holds(site, {"flows": [voice, flow("af31", 3000, 1060), flow(0, 3000, 640)]})
    holds(site, {"flows": [flow("ef", 2000, 400), flow("af31", 3000, 1000), flow(0, 3000, 600)]})
    report = show(site, "R1", "show policy-map interface Gi0/1")
    assert "bandwidth 50% (1000 kbps)" in report
    assert re.search(r"total drops/no-buffer drops\) \d+/[1-9]", report)


def test_a_child_policy_divides_its_parents_shaper(site):
    attach(
        site,
        """
        policy-map CHILD
         class VOICE
          priority level 1
          police 1m
         class GOLD
          bandwidth remaining percent 75
        policy-map P
         class class-default
          shape average 3m
          service-policy CHILD
        """,
    )
    holds(site, {"flows": [flow("ef", 3000, 1000), flow("af31", 4000, 1500), flow("af21", 4000, 500)]})
    holds(site, {"flows": [flow("af21", 6000, 3000)]})
    configure(site, "R1", "no policy-map P")
    holds(site, {"flows": [flow(0, 6000, 6000)]})


def test_fair_queueing_shields_a_small_flow(site):
    attach(site, "policy-map P\n class class-default\n  fair-queue")
    holds(site, {"flows": [flow(0, 8000, 1500, source_port=4000), flow(0, 500, 500, source_port=4001)]})


def test_the_control_plane_is_policed_and_transit_is_not(site):
    configure(
        site,
        "R1",
        """
        access-list 100 permit icmp any any
        class-map ICMP
         match access-group 100
        policy-map COPP
         class ICMP
          police 8000 conform-action drop exceed-action drop
        control-plane
         service-policy input COPP
        """,
    )
    assert pings(site, "H1", H2)
    assert not pings(site, "H1", "10.1.1.1 repeat 2")
    assert "conformed 2 packets, 228 bytes" in show(site, "R1", "show policy-map control-plane")
    show(site, "R1", "clear counters")
    assert "conformed 0 packets" in show(site, "R1", "show policy-map control-plane")


def test_a_class_shows_its_frames_and_their_rates(site):
    attach(site, "policy-map P\n class class-default\n  police 8000 conform-action drop exceed-action drop")
    configure(site, "R1", "interface Gi0/1\n load-interval 30")
    show(site, "R1", "clear counters")
    assert not pings(site, "H1", f"{H2} repeat 6 size 1486")
    report = show(site, "R1", "show policy-map interface Gi0/1")
    assert "6 packets, 9000 bytes\n      30 second offered rate 2000 bps, drop rate 2000 bps" in report


def test_a_rate_falls_to_nothing_an_interval_after_the_traffic():
    rates = Rates()
    readings = [(0, 0), (10, 30_000), (20, 60_000), (45, 60_000), (55, 60_000)]
    found = [rates.bps(("class",), count, now, 30) for now, count in readings]
    assert found == [0, 8000, 16000, 6857, 0]


def test_a_policy_that_no_longer_fits_is_suspended(site):
    attach(site, "policy-map P\n class GOLD\n  bandwidth 1500")
    configure(site, "R1", "interface Gi0/1\n bandwidth 1000")
    assert "P is in suspended mode" in show(site, "R1", "show policy-map interface")
    assert pings(site, "H1", H2)


def test_a_ports_queues_are_shared_by_its_subinterfaces():
    trunk = "".join(
        f"interface Gi0/0.{vlan}\n encapsulation dot1Q {vlan}\n ip address 10.0.{vlan}.{{0}} 255.255.255.0\n"
        for vlan in (10, 20)
    )
    links, configs = ["R1 Gi0/0 <-> R2 Gi0/0"], {"R1": trunk.format(1), "R2": trunk.format(2)}
    half = {"from": "R1", "delivered_kbps": {"min": 250, "max": 750}}
    flows = [flow(0, 2000, to=f"10.0.{vlan}.2", **half) for vlan in (10, 20)]
    task = make_task(links, configs, testcases=[{"probes": [{"flows": flows}]}])
    with boot(links, configs) as lab:
        attach(lab, "policy-map P\n class class-default\n  shape average 1m", "Gi0/0")
        verdict = run_testcases(lab, task, task.testcases)[0]
        assert verdict.passed, verdict
        configure(lab, "R1", "no interface Gi0/0.20")
        configure(lab, "R1", "no policy-map P")
        assert pings(lab, "R1", "10.0.10.2")


def test_routing_protocols_outlast_a_slow_policer_on_the_fast_clock():
    configs = {
        f"R{n}": f"""
            policy-map P
             class class-default
              police 8000
            interface Gi0/0
             ip address 10.0.0.{n} 255.255.255.0
             ip ospf 1 area 0
             service-policy input P
            router bgp {n}
             neighbor 10.0.0.{3 - n} remote-as {3 - n}
            """
        for n in (1, 2)
    }
    with boot(["R1 Gi0/0 <-> R2 Gi0/0"], configs) as lab:
        lab.wait(600)
        assert "FULL" in show(lab, "R1", "show ip ospf neighbor")
        assert "BGP state = Established" in show(lab, "R1", "show ip bgp neighbors")
        assert "exceeded 0 packets" in show(lab, "R1", "show policy-map interface")
