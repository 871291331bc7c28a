from textwrap import dedent

import pytest

from orchestrator.evaluation.bgp_table import parse_bgp_table
from orchestrator.evaluation.testcases import run_testcases
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from tests.labs import boot, make_task, need_lab
from tests.task.samples import sample_task

LINKS = ["R1 Gi0/0 <-> R2 Gi0/0"]
CONFIGS = {
    "R1": """
        interface Gi0/0
         ip address 10.0.0.1 255.255.255.252
        ip route 192.0.2.0 255.255.255.0 Null0
        ip route 198.18.100.128 255.255.255.128 Null0
        router bgp 65001
         neighbor 10.0.0.2 remote-as 65002
         redistribute static
    """,
    "R2": """
        interface Gi0/0
         ip address 10.0.0.2 255.255.255.252
        router bgp 65002
         neighbor 10.0.0.1 remote-as 65001
         neighbor 10.0.0.1 default-originate
    """,
}
BOTH = ["192.0.2.0/24", "198.18.100.128/25"]
BGP = {"command": "show ip bgp"}


@pytest.fixture(scope="module")
def lab():
    with boot(LINKS, CONFIGS) as pair:
        yield pair


@pytest.mark.parametrize(
    ("claim", "seen"),
    [
        ({"where": {"protocol": "bgp"}, "exactly": BOTH}, None),
        (
            BGP | {"exactly": BOTH, "each": {"as_path": "^65001$", "best": True, "next_hop": "10.0.0.0/30"}},
            None,
        ),
        ({"only": ["192.0.0.0/5 le 25", "10.0.0.0/30"], "no_route_to": "172.16.0.0/12"}, None),
        ({"except": {"prefix": "0.0.0.0/0 ge 25"}, "exactly": BOTH[0]}, None),
        ({"never": "0.0.0.0/0 le 32", "links_down": "R1 Gi0/0"}, None),
        ({"exactly": BOTH}, "it has C 10.0.0.0/30"),
        ({"includes": "192.0.2.0/25"}, "it lacks 192.0.2.0/25"),
        ({"no_route_to": "192.0.2.8/29"}, "it has B 192.0.2.0/24"),
        ({"where": {"protocol": "bgp"}, "each": {"distance": "1-19"}}, "it has B 192.0.2.0/24 [20/0]"),
        (BGP | {"where": {"as_path": "_65001_"}, "only": BOTH[0]}, "it has 198.18.100.128/25 via 10.0.0.1"),
        ({"command": "show ip bgp neighbors 10.0.0.1 advertised-routes", "only": BOTH}, "it has 0.0.0.0/0"),
    ],
    ids=str,
)
def test_a_claim_over_routes_names_the_route_that_breaks_it(lab, claim, seen):
    task = make_task(LINKS, CONFIGS, testcases=[{"routes": [{"device": "R2", **claim}]}])
    (result,) = run_testcases(lab, task, task.testcases)
    assert result.passed == (seen is None), result
    assert result.seen.startswith(seen or "R2 has that")


@pytest.mark.parametrize(
    ("entries", "seen"),
    [
        (["permit 198.18.16.0/22 le 24", "permit 198.18.21.0/24"], None),
        (["permit 198.18.16.0/22 le 25", "permit 198.18.21.0/24"], "/25"),
        (["permit 198.18.16.0/22 le 23", "permit 198.18.21.0/24"], "it lacks 198.18.16.0/24"),
        (
            ["deny 198.18.20.0/24", "deny 198.18.22.0/23 le 24", "permit 198.18.16.0/21 ge 22 le 24"],
            "198.18.20.0/2",
        ),
        (["permit 198.18.16.0/22 le 24", "permit 198.18.21.0/24", "permit 172.29.0.0/16"], "172.29.0.0/16"),
    ],
    ids=str,
)
def test_a_filter_is_judged_on_prefixes_that_nobody_announces_today(entries, seen):
    ranges = ["198.18.16.0/22 le 24", "198.18.21.0/24"]
    claim = {"device": "R2", **BGP, "offered_by": "R1", "accepts": ranges, "only": ranges}
    lists = "".join(f"\nip prefix-list IN {entry}" for entry in entries)
    filtering = "\nrouter bgp {}\n neighbor 10.0.0.{} prefix-list {}"
    configs = {
        "R1": dedent(CONFIGS["R1"])
        + "ip prefix-list OWN permit 192.0.2.0/24"
        + filtering.format(65001, 2, "OWN out"),
        "R2": dedent(CONFIGS["R2"]) + lists + filtering.format(65002, 1, "IN in"),
    }
    topology = {"nodes": ["R1", "R2"], "links": LINKS, "closed": ["R1"]}
    task = sample_task(topology=topology, startup_configs=configs, testcases=[{"routes": [claim]}])
    need_lab()
    with open_lab(task, LabSettings()) as own:
        before = own.running_config("R1")
        (result,) = run_testcases(own, task, task.testcases)
        assert own.running_config("R1") == before
    assert result.passed == (seen is None), result
    assert (seen or "R2 has that") in result.seen


@pytest.mark.parametrize(("limit", "passes"), [("12", False), ("12 warning-only", True), ("40", True)])
def test_a_prefix_limit_must_have_room_for_all_that_is_to_be_accepted(limit, passes):
    claim = {"device": "R2", **BGP, "offered_by": "R1", "accepts": "198.18.16.0/21 le 24"}
    limited = f"router bgp 65002\n neighbor 10.0.0.1 maximum-prefix {limit}"
    configs = {"R1": dedent(CONFIGS["R1"]), "R2": dedent(CONFIGS["R2"]) + limited}
    topology = {"nodes": ["R1", "R2"], "links": LINKS, "closed": ["R1"]}
    task = sample_task(topology=topology, startup_configs=configs, testcases=[{"routes": [claim]}])
    need_lab()
    with open_lab(task, LabSettings()) as own:
        (result,) = run_testcases(own, task, task.testcases)
    assert result.passed == passes, result


@pytest.mark.parametrize(("pattern", "passes"), [("_65009$", True), ("_65009_", False)])
def test_a_filter_is_judged_on_paths_that_nobody_announces_today(pattern, passes):
    offer = {"device": "R2", **BGP, "offered_by": "R1"}
    claims = [
        offer | {"offered_path": 65009, "accepts": "198.18.16.0/22"},
        offer | {"offered_path": [65009, 65010], "never": "198.18.16.0/22"},
    ]
    filtering = "ip as-path access-list 7 permit {}\nrouter bgp {}\n neighbor 10.0.0.{} filter-list 7 {}"
    configs = {
        "R1": dedent(CONFIGS["R1"]).replace(" redistribute static\n", "")
        + filtering.format("^$", 65001, 2, "out"),
        "R2": dedent(CONFIGS["R2"]) + filtering.format(pattern, 65002, 1, "in"),
    }
    topology = {"nodes": ["R1", "R2"], "links": LINKS, "closed": ["R1"]}
    testcases = [{"routes": [each]} for each in claims]
    task = sample_task(topology=topology, startup_configs=configs, testcases=testcases)
    need_lab()
    with open_lab(task, LabSettings()) as own:
        before = own.running_config("R1")
        origin, transit = run_testcases(own, task, task.testcases)
        assert own.running_config("R1") == before
    assert (origin.passed, transit.passed) == (True, passes), (origin, transit)


def test_the_older_layout_of_the_bgp_table_is_read():
    table = (
        "   Network          Next Hop            Metric LocPrf Weight Path\n"
        "*  10.0.0.0         192.0.2.1                5             0 2 3 i\n"
        "*>i                 192.0.2.5                     100      0 3 ?\n"
        " h 0.0.0.0          192.0.2.1                              0 2 i\n"
    )
    assert [(r.prefix, r.next_hop, r.metric, r.as_path, r.best) for r in parse_bgp_table(table)] == [
        ("10.0.0.0/8", "192.0.2.1", 5, "2 3", False),
        ("10.0.0.0/8", "192.0.2.5", None, "3", True),
    ]
