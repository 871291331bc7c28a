import pytest

from orchestrator.audit.static import problems
from orchestrator.errors import InputError
from orchestrator.task.document import validate
from orchestrator.task.model import Task
from orchestrator.task.variants import variant
from tests.task.samples import task_data

LANS = {"source": "10.1.2.0/24", "to": "10.1.9.0/24"}
SWITCHED = {
    "nodes": ["R1", "R2", "S1", "S2"],
    "kinds": {"S1": "switch", "S2": "switch"},
    "links": ["R1 Gi0/0 <-> S1 Gi0/0", "S1 Gi0/1 <-> S2 Gi0/1", "S2 Gi0/0 <-> R2 Gi0/1"],
}


def load(testcase, **keys):
    return validate(task_data(testcases=[testcase], **keys), Task, "task.json")


@pytest.mark.parametrize(
    ("key", "claim", "cause"),
    [
        ("traffic", {"source": "10.1.2.0/24"}, "add `to`"),
        ("traffic", {**LANS, "to": "10.1.9.1/24"}, "not an address, a prefix or a range"),
        ("traffic", {**LANS, "to": "R9"}, "R9"),
        ("traffic", {**LANS, "port": "90-80"}, "not a rising range"),
        ("traffic", {**LANS, "dscp": "af14"}, "af14"),
        ("traffic", {**LANS, "expect": "any"}, "claims nothing"),
        ("traffic", {**LANS, "expect": "blocked", "dscp_seen": "ef"}, "does not arrive"),
        ("traffic", {**LANS, "each_link_down": ["R1 Gi0/7"]}, "Gi"),
        ("routes", {"device": "R1"}, "claims nothing"),
        ("routes", {"device": "R1", "only": "10.0.0.0/8 le 4"}, "holds no prefix"),
        ("routes", {"device": "R1", "command": "reload", "only": "10.0.0.0/8"}, "show ip route"),
        ("routes", {"device": "R1", "each": {"as_path": "^$"}}, "no as_path"),
        ("routes", {"device": "R1", "accepts": "10.0.0.0/8"}, "needs `offered_by`"),
        ("routes", {"device": "R1", "only": "10.0.0.0/8", "offered_by": "R2"}, "topology.closed"),
        ("config", {"keep": "ip route ("}, "not a regular expression"),
        ("config", {"device": "R1"}, "claims nothing"),
    ],
    ids=str,
)
def test_a_claim_that_cannot_be_judged_is_refused_with_the_cause(key, claim, cause):
    with pytest.raises(InputError, match=cause):
        load({key: [claim]})


@pytest.mark.parametrize("hop", ["S1", "S1 Gi0/1"])
def test_a_hop_that_cannot_be_seen_is_refused(hop):
    probed = {"probes": [{"from": "R1", "to": "10.1.9.1", "avoiding": [hop]}]}
    for testcase, version in (({"traffic": [{**LANS, "avoiding": hop}]}, 1), (probed, 2)):
        with pytest.raises(InputError, match="switch"):
            load(testcase, topology=SWITCHED, format=version)
    # A stored task must still open.
    assert "switch" in problems(load(probed, topology=SWITCHED))[0]


def test_claims_export_load_equal_and_follow_a_variant():
    task = load(
        {
            "traffic": [{**LANS, "port": [80, "8000-8099"], "except": {"to": "10.1.9.5"}}],
            "routes": [{"device": "R1", "only": "10.1.9.0/24 le 32", "each_link_down": "all"}],
            "config": [{"has": r"ip route 10\.1\.9\.0"}],
        }
    )
    assert Task.model_validate(task.to_data()) == task
    (varied,) = variant(task, 1).testcases
    network = varied.traffic[0].to[0].removesuffix("/24")
    assert network != "10.1.9.0"
    assert varied.routes[0].only == (f"{network}/24 le 32",)
    assert varied.config[0].has == ("ip route " + network.replace(".", r"\."),)
