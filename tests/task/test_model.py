import jsonschema
import pytest

from orchestrator.errors import InputError
from orchestrator.task.document import parse_document, read_document, validate
from orchestrator.task.model import HARVESTED, Task
from tests.support import shared
from tests.task.samples import sample_task, task_data


def linked(*links, nodes=("R1", "R2"), **keys):
    return {"topology": {"nodes": list(nodes), "links": list(links), **keys}}


def checked(**testcase):
    return {"testcases": [testcase]}


def probed(**keys):
    return checked(probes=[{"from": "R1", "to": "10.1.9.1", **keys}])


def shown(pattern, command="show version"):
    return checked(device="R1", commands=[command], expected_output=pattern)


@pytest.mark.parametrize(
    "link",
    [
        "R1 Gi0/0<->R2 Gi0/1",
        " R1  gig 0/0  <->  R2 G0/1 ",
        "R1:GI0/0 <-> R2: gi0/1",
        "R1\tGi0/0 < - > R2 Gi0/1",
    ],
)
def test_a_link_may_be_spelt_many_ways(link):
    assert sample_task(**linked(link)) == sample_task()


def test_configs_may_be_one_string_or_lines_with_any_ends():
    data = task_data()
    data["startup_configs"] = {
        "R1": data["startup_configs"]["R1"].splitlines(),
        "R2": data["startup_configs"]["R2"].replace("\n", "\r\n"),
    }
    data["ground_truth_configs"][0]["configs"]["R1"] = "ip route 10.1.9.0 255.255.255.0 10.1.2.2\r\n"
    assert Task.model_validate(data).digest() == sample_task().digest()


def test_nodes_may_have_names_that_yaml_would_misread():
    text = """
    intents: Anything.
    hints: {version: 15.10}
    topology: {nodes: [no, 1, 1.10, New York], links: ["no Gi0/0 <-> 1 Gi0/0", "New York S0/0 <-> 1.10 S0/0"]}
    startup_configs: {no: hostname A, 1: hostname B}
    testcases: [{probes: [{from: 1, to: 10.0.0.1, through: no}]}]
    """
    task = parse_document(text, "t.yaml", Task)
    assert task.topology.nodes == ("no", "1", "1.10", "New York")
    assert (task.topology.links[1].a.node, task.startup_config("1")) == ("New York", "hostname B\n")
    assert task.hints == {"version": "15.10"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"testcases": []}, "at testcases: this is empty"),
        ({"intents": [" "]}, "at intents[0]: this is empty"),
        ({"format": 3}, "upgrade netconfbench"),
        ({"difficulty": "tough"}, "'easy', 'medium' or 'hard'"),
        (linked("R1 Gi0/0 <-> r2 Gi0/1"), "links[0]: the topology has no node 'r2'; did you mean 'R2'?"),
        (linked("R1 Gi0/0 -- R2 Gi0/1"), "is not a link; write it as"),
        (linked("R1 <-> R2"), "names no interface"),
        (linked("R1 Lo0 <-> R2 Gi0/1"), "Loopback0 takes no cable"),
        (linked("R1 ge-0/0/0 <-> R2 Gi0/1"), "is not an IOS interface"),
        (
            linked("R1 Gi0/0 <-> R2 Gi0/1", "R2 Gi0/2 <-> R1 g0/0"),
            "links[1]: the port R1 GigabitEthernet0/0 is used twice",
        ),
        (linked(nodes=["R1", "R2", "r1"]), "listed twice"),
        (linked(nodes=["R1", "R2", "../x"]), "cannot name a node"),
        (linked(nodes=[f"R{n}" for n in range(300)]), "more than 256 items"),
        (linked(*["R1 Gi0/0 <-> R2 Gi0/1"] * 2000), "more than 1024 items"),
        (linked(closed=["R3"]), "topology.closed[0]: the topology has no node 'R3'"),
        (linked(kinds={"R3": "host"}), "no node 'R3'"),
        (linked(kinds={"R1": "switch"}), "probes[0].from: R1 is a switch"),
        ({"startup_configs": {"R9": ""}}, "startup_configs.R9: the topology has no node"),
        ({"ground_truth_configs": task_data()["ground_truth_configs"] * 2}, "is used twice"),
        ({"variation": {"keep": ["R7"]}}, "not a prefix"),
        (checked(name="x"), "exactly one of"),
        (checked(name="A route exists", expected_result={"protocol": "static"}), "its name mentions no node"),
        (checked(device="R1", expected_result={"nexthop": "10.1.2.2"}), "did you mean 'next_hop'?"),
        (checked(device="R1", expected_output="x"), "needs a device and commands"),
        (shown("(unclosed"), "not a regular expression"),
        (shown("(a|aa)+$"), "takes too long"),
        (shown("((a{999}){999}){999}"), "takes too long"),
        (shown(" "), "any output would pass"),
        (shown("x", "reload"), "commands[0]: Only read-only commands"),
        (probed(protocol="tcp"), "tcp needs a port"),
        (probed(port=80), "icmp has no ports"),
        (probed(to="10.1.9"), "not a valid IPv4 or IPv6 address"),
        (probed(source="2001:db8::1"), "not of one IP version"),
        (probed(dscp="af44"), "is not a DSCP"),
        (probed(through="R3"), "no node 'R3'"),
        (probed(links_down="R1 Gi0/5"), "has no link"),
        (checked(links_restored="R1 Gi0/5", probes=[{"from": "R1", "to": "10.1.9.1"}]), "has no link"),
        (
            checked(
                links_restored="R1 Gi0/0", each_link_down="all", probes=[{"from": "R1", "to": "10.1.9.1"}]
            ),
            "use two testcases",
        ),
        (probed(expect="blocked", dscp_seen="ef"), "does not arrive"),
        (
            checked(probes=[{"flows": [{"from": "R1", "to": "10.1.9.1", "port": 9, "offered_kbps": 999}]}]),
            "no flow expects",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_task_is_refused_with_place_and_cure(change, message):
    with pytest.raises(InputError) as caught:
        validate(task_data(**change), Task, "t.json")
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_testcase_without_a_device_takes_the_first_node_that_its_name_mentions():
    testcase = checked(name="From R12 to R1", expected_result={"protocol": "static"})
    task = sample_task(**linked(nodes=["R1", "R2", "R12"]), **testcase)
    assert task.testcases[0].device_in(task.topology) == "R12"


def test_the_drafts_example_exports_in_its_own_shape_and_fits_the_schema():
    task = read_document(shared("examples/static-routing.json"), Task)
    data = task.to_data()
    assert list(data) == [
        "task_name",
        "intents",
        "topology",
        "startup_configs",
        "ground_truth_configs",
        "testcases",
    ]
    assert data["testcases"][0]["expected_result"] == {"protocol": "static", "next_hop": "192.0.2.2"}
    assert Task.model_validate(data) == task
    jsonschema.validate(data, Task.model_json_schema())


def test_probes_and_flows_export_and_load_equal():
    flow = {
        "from": "R1",
        "to": "10.1.9.1",
        "port": 9,
        "offered_kbps": 900,
        "kbps_by_dscp": {"af11": {"max": 5}, "7": {"min": 1}},
    }
    probe = {"from": "R1", "to": "2001:DB8::1", "dscp": 46, "dscp_seen": 0, "source_seen": "2001:db8::/64"}
    task = sample_task(**checked(probes=[probe, {"flows": [flow]}]))
    assert Task.model_validate(task.to_data()) == task
    jsonschema.validate(task.to_data(), Task.model_json_schema())


def test_the_digest_follows_content_but_not_harvesting():
    found = {
        "solution_id": "h",
        "configs": {"R1": ["ip route 0.0.0.0 0.0.0.0 10.1.2.2"]},
        "provenance": HARVESTED,
    }
    known = task_data()["ground_truth_configs"]
    assert sample_task(ground_truth_configs=[*known, found]).digest() == sample_task().digest()
    assert sample_task(intents=["Another."]).digest() != sample_task().digest()
