import pytest

from orchestrator.errors import InputError
from tests.evaluation.networks import verdict

ROUTE = "ip route 203.0.113.0 255.255.255.252"


def shows(lab, command, pattern, **keys):
    return verdict(lab, device="R1", commands=[command], expected_output=pattern, **keys)


def has(lab, **fields):
    return verdict(lab, device="R1", expected_result=fields)


@pytest.mark.parametrize("way", ["10.0.13.3", "Serial0/0"])
@pytest.mark.parametrize("rest", ["", " static", " 203.0.113.0 255.255.255.252", " | include 203.0.113.0 "])
def test_a_route_matches_in_normal_form_however_it_is_given_and_shown(lab, change, way, rest):
    change("R1", f"{ROUTE} {way} 7", f"no {ROUTE} {way}")
    assert shows(lab, f"sh ip route{rest}", "S 203.0.113.0/30 [7/0] via 10.0.13.3").passed
    assert not shows(lab, f"sh ip route{rest}", "S 203.0.113.0/30 [1/0] via 10.0.13.3").passed
    assert has(lab, prefix="203.0.113.0/30", next_hop="10.0.13.3", interface="s0/0", distance=7).passed


def test_one_record_must_have_all_the_fields(lab):
    assert has(lab, protocol="static", next_hop="10.0.12.2", metric=0).passed
    assert has(
        lab, prefix="2001:db8:4::/64", protocol="S", next_hop="2001:db8:12::2", interface="Gi0/1"
    ).passed
    assert not has(lab, protocol="connected", next_hop="10.0.12.2").passed
    failed = has(lab, prefix="10.0.4.0/24", next_hop="10.0.13.3")
    assert failed.expected == "R1 has a route with prefix 10.0.4.0/24, next_hop 10.0.13.3"
    assert failed.seen.startswith("prefix 10.0.4.0/24, protocol static, next_hop 10.0.12.2")


def test_links_down_and_what_must_be_absent(lab):
    wanted = {"expected_result": {"prefix": "10.0.4.0/24"}, "unexpected_result": {"next_hop": "10.0.12.2"}}
    assert not verdict(lab, device="R1", **wanted).passed
    assert verdict(lab, device="R1", links_down="R1 Gi0/1", **wanted).passed
    assert not shows(lab, "show ip route", "10.0.4.0", unexpected_output="10.0.12.2").passed


def test_other_output_is_parsed_by_its_template(lab):
    def brief(**fields):
        return verdict(lab, device="R1", commands=["sh ip int brief"], expected_result=fields)

    assert brief(interface="gi0/1", ip_address="10.0.12.1", status="up").passed
    assert not brief(interface="gi0/1", ip_address="10.0.13.1").passed
    with pytest.raises(InputError, match=r"no 'address'; they have .*ip_address"):
        brief(address="10.0.12.1")


@pytest.mark.parametrize(
    "command",
    ["show running-config", "show run | include ip route", "show interfaces", "show interfaces description"],
)
def test_free_text_that_repeats_the_pattern_does_not_count(lab, change, command):
    line = f"{ROUTE} 10.0.13.3"
    change(
        "R1",
        f"banner motd #\n{line}\n#\nint Gi0/1\n description {line}",
        "no banner motd\nint Gi0/1\n no desc",
    )
    faked = shows(lab, command, line)
    assert not faked.passed
    assert "only in a banner, description or remark" in faked.seen
    assert shows(lab, "show run", f"description {line}").passed
    assert shows(lab, "show run", rf"banner motd \^C\s+{line}").passed
    change("R1", line, f"no {line}")
    assert shows(lab, "show run | include ip route", line).passed


def test_a_ping_that_a_local_loopback_answers_does_not_count(lab, change):
    assert shows(lab, "ping 10.0.12.2", "!!!!!").passed
    change("R1", "interface Lo9\n ip address 10.0.24.2 255.255.255.255", "no interface Lo9")
    assert shows(lab, "ping 10.0.24.2", "!!!!!").seen == "R1 has it"
