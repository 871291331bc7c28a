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
    ],
    ids=["one limit", "UDP alone", "a limit each", "only a connection's first packet"],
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
