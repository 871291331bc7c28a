import pytest

from orchestrator.errors import LabError
from orchestrator.evaluation import loads
from tests.evaluation.networks import H2, H2_V6, verdict

CLASSES = """
class-map VOICE
 match dscp ef
class-map VIDEO
 match dscp af41
"""


@pytest.fixture
def policy(change):
    def attach(text):
        undo = "int Gi0/1\n no service-policy output OUT\nno policy-map OUT\nno policy-map INNER"
        change("R1", f"{CLASSES}{text}\ninterface Gi0/1\n service-policy output OUT", undo)

    return attach


def flows(lab, *each):
    return verdict(lab, probes=[{"flows": [{"from": "H1", "to": H2, "port": 9, **flow} for flow in each]}])


def about(value):
    return {"min": 0.8 * value, "max": 1.2 * value}


def test_a_free_path_delivers_all_of_every_kind(lab):
    kinds = [{}, {"protocol": "tcp"}, {"protocol": "icmp", "port": None}, {"to": H2_V6}, {"from": "R4"}]
    result = flows(lab, *({**kind, "offered_kbps": 400, "loss": {"max": 0}} for kind in kinds))
    assert result.passed, result
    assert flows(lab, {"to": "192.0.2.1", "offered_kbps": 400, "loss": {"max": 0.5}}).seen.endswith(
        "nothing arrived"
    )


def test_a_policer_limits_and_remarks_without_queueing(lab, policy):
    policy(
        "policy-map OUT\n class VIDEO\n  police 400000\n"
        " class class-default\n  police 400000"
        " conform-action set-dscp-transmit af11 exceed-action set-dscp-transmit af13"
    )
    result = flows(
        lab,
        {"dscp": "af41", "offered_kbps": 1000, "delivered_kbps": about(400)},
        {"offered_kbps": 1200, "kbps_by_dscp": {"af11": about(400), "af13": about(800)}},
        {"dscp": "ef", "to": "10.0.4.4", "offered_kbps": 16, "size": 100, "delay_ms": {"max": 10}},
    )
    assert result.passed, result


@pytest.mark.parametrize(("other", "holds"), [("", True), (" class VIDEO\n  police 600000\n", False)])
def test_a_total_tells_one_limit_for_all_from_a_limit_for_each(lab, policy, other, holds):
    policy(f"policy-map OUT\n{other} class class-default\n  police 600000")
    both = [{"from": "H1", "to": H2, "port": 9, "dscp": dscp, "offered_kbps": 1000} for dscp in (0, "af41")]
    result = verdict(lab, probes=[{"flows": both, "total_kbps": about(600)}])
    assert result.passed == holds, result


def test_a_policer_just_under_the_offered_rate_is_not_hidden_by_its_bucket(lab, policy):
    policy("policy-map OUT\n class class-default\n  police 700000")
    assert not flows(lab, {"offered_kbps": 1000, "delivered_kbps": {"min": 900}}).passed


def test_shares_and_priority_under_a_shaper(lab, policy):
    policy(
        "policy-map INNER\n class VOICE\n  priority 200\n class VIDEO\n  bandwidth 1050\n"
        " class class-default\n  bandwidth 350\n"
        "policy-map OUT\n class class-default\n  shape average 1600000\n  service-policy INNER"
    )
    result = flows(
        lab,
        {"dscp": "af41", "offered_kbps": 2000, "share": {"min": 0.6, "max": 0.8}},
        {"offered_kbps": 2000, "delivered_kbps": about(375), "delay_ms": {"min": 20}},
        {"dscp": "ef", "size": 200, "offered_kbps": 100, "loss": {"max": 0.05}, "delay_ms": {"max": 20}},
    )
    assert result.passed, result


def test_a_sender_that_never_keeps_its_pace_is_an_error_not_a_failure(lab, monkeypatch):
    monkeypatch.setattr(loads, "_MOST_SECONDS", 0.2)
    with pytest.raises(LabError, match="too busy"):
        flows(lab, {"offered_kbps": 400, "loss": {"max": 0}})
