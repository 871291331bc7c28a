import pytest

from tests.evaluation.networks import verdict

LIMITED = {"source": "10.0.1.0/24", "to": "10.0.4.0/24", "offered_kbps": 1500}


@pytest.mark.parametrize(
    ("classes", "seen"),
    [
        (["permit ip any any"], None),
        (["permit udp any any"], "2 classes"),
        (["permit udp any any", "deny udp any any\npermit ip any any"], "2 classes"),
        (["deny tcp any any established\npermit ip any any"], "2 classes"),
        (["deny udp any eq 53 any\npermit ip any any"], "2 classes"),
    ],
    ids=["one limit", "UDP alone", "a limit each", "only a connection's first packet", "not DNS's answers"],
)
def test_a_limit_must_hold_for_every_class_and_for_all_together(lab, change, classes, seen):
    lines, policy, undo = (
        [],
        ["policy-map P"],
        ["interface Gi0/0", "no service-policy input P", "no policy-map P"],
    )
    for number, entries in enumerate(classes):
        lines += [f"ip access-list extended A{number}", entries]
        lines += [f"class-map C{number}", f"match access-group name A{number}"]
        policy += [f"class C{number}", "police 500000"]
        undo += [f"no class-map C{number}", f"no ip access-list extended A{number}"]
    change("R1", "\n".join([*lines, *policy, "interface Gi0/0", "service-policy input P"]), "\n".join(undo))
    result = verdict(lab, rates=[{"flows": [LIMITED | {"delivered_kbps": {"min": 400, "max": 600}}]}])
    assert result.passed == (seen is None), result
    assert (seen or "udp from H1") in result.seen


def limit(change, device, port, action, name="P"):
    lines = (
        f"policy-map {name}\nclass class-default\n{action}\ninterface {port}\nservice-policy output {name}"
    )
    change(device, lines, f"interface {port}\nno service-policy output {name}\nno policy-map {name}")


def limited(lab, **keys):
    return verdict(lab, rates=[{"flows": [LIMITED | {"delivered_kbps": {"min": 400, "max": 600}} | keys]}])


def test_a_limit_in_packets_is_no_limit_in_bits(lab, change):
    limit(change, "R1", "Gi0/1", "police rate 62 pps")
    assert not limited(lab).passed


def test_a_limit_on_each_of_two_equal_cost_paths_is_not_one_limit(lab, change):
    route = "ip route 10.0.4.0 255.255.255.0 10.0.13.3"
    change("R1", route, f"{route} 9")
    limit(change, "R2", "Gi0/1", "police 500000")
    limit(change, "R3", "Gi0/1", "police 500000")
    result = limited(lab)
    assert not result.passed
    assert "spread over equal-cost paths" in result.seen


def test_packets_that_meet_the_same_policies_alike_are_measured_once(lab, change):
    limit(change, "R1", "Gi0/1", "police 500000")
    change("R3", "access-list 150 permit tcp any any eq 80", "no access-list 150")
    result = limited(lab, to=["10.0.4.0/24", "10.0.4.4"])
    assert result.passed
    assert len(result.seen.splitlines()) == 1


def test_a_port_without_the_policy_is_a_class_of_its_own(lab, change):
    limit(change, "R4", "Gi0/0", "police 500000")
    result = limited(lab, to=["10.0.4.0/24", "10.0.4.4"])
    assert not result.passed
    assert "2 classes" in result.seen
