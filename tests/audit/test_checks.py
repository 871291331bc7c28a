from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.audit.checks import audit
from orchestrator.audit.static import problems
from tests.labs import need_lab
from tests.task.samples import sample_task, task_data

ROUTE = "ip route 10.1.9.0 255.255.255.0 10.1.2.2"
REACHED = {"from": "R1", "to": "10.1.9.1"}
NEIGHBOUR = {"from": "R1", "to": "10.1.2.2"}


def solved_by(*lines, device="R1", **keys):
    return {"ground_truth_configs": [{"solution_id": "s", "configs": {device: list(lines)}, **keys}]}


def probing(*probes):
    return {"testcases": [{"name": "T", "probes": list(probes)}]}


def starting_with(**more):
    return {
        "startup_configs": {
            node: text + more.get(node, "") for node, text in task_data()["startup_configs"].items()
        }
    }


def findings(check, **keys):
    need_lab()
    with ThreadPoolExecutor(3) as pool:
        return [
            problem for result in audit(sample_task(**keys), pool, [check]) for problem in result.problems
        ]


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        (starting_with(R1="ip rout 1"), "startup config of R1, line 3: `ip rout 1` is invalid"),
        (solved_by("router eigrp 1"), "solution s, on R1: `router eigrp 1`: % Error: unsupported"),
        ({"topology": task_data()["topology"] | {"closed": ["R1"]}}, "R1 is closed to an agent's writes"),
        (solved_by("!"), "it changes nothing"),
        (probing({**REACHED, "expect": "blocked"}), "cutting the network would pass"),
        (probing({"from": "R1", "to": "192.0.2.1"}), "name the `receiver`"),
        (
            probing({"flows": [{**REACHED, "port": 9, "offered_kbps": 999, "delivered_kbps": {"max": 900}}]}),
            "offer at least",
        ),
        (
            solved_by(f"{ROUTE} 77") | {"variation": {"numbers": [{"value": 77, "min": 300, "max": 400}]}},
            "at seed 1",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_needs_no_lab(keys, problem):
    assert problem in problems(sample_task(**keys))[0]


def test_a_solution_that_fails_ends_the_audit():
    (problem,) = findings("lines", **solved_by("ip route 10.1.9.0 255.255.255.0 Null0"))
    assert problem.startswith(
        "solution s fails 'R1 reaches the network'\nexpected: icmp from R1 to 10.1.9.1: delivered"
    )


def test_a_blocked_probe_on_a_dead_path_and_a_broken_guard_are_caught():
    dead = probing({**REACHED, "expect": "blocked"}, NEIGHBOUR)
    passes, guard = findings("nothing", **dead, guards=task_data()["testcases"], **solved_by("hostname X"))[
        -2:
    ]
    assert passes.startswith("doing nothing passes 'T'")
    assert guard.startswith("before any change, fails guard 'R1 reaches the network'")


def test_a_line_that_nothing_tests_is_caught_unless_declared():
    keys = solved_by(ROUTE, "hostname X", "ip cef", "end", redundant={"ip cef": "Habit."})
    assert [problem.split(";")[0] for problem in findings("lines", **keys)] == [
        "solution s passes without R1's line 2, `hostname X`"
    ]


def test_samples_let_wrong_neighbours_pass_and_claims_do_not():
    keys = starting_with(
        R1="interface Lo0\n ip address 10.1.1.1 255.255.255.0\n", R2="ip route 0.0.0.0 0.0.0.0 10.1.2.1\n"
    )
    found = "\n".join(findings("neighbours", **keys))
    assert "as `ip route 10.1.9.0 255.255.255.128 10.1.2.2`" in found
    assert "a route that discards a host of 10.1.9.0/24" in found
    keys["testcases"] = [{"traffic": [{"source": "10.1.1.0/24", "to": "10.1.9.0/24", "both_ways": True}]}]
    (wider,) = findings("neighbours", **keys)
    assert "as `ip route 10.1.8.0 255.255.254.0 10.1.2.2`" in wider
    declared = solved_by(ROUTE, harmless={"*255.255.254.0*": "Nobody has 10.1.8.0/24."})
    assert findings("neighbours", **keys, **declared) == []


def test_a_neighbour_that_behaves_the_same_may_pass():
    keys = starting_with(
        R1="interface Lo0\n ip address 10.1.1.1 255.255.255.0\n" + ROUTE + "\n",
        R2="ip route 0.0.0.0 0.0.0.0 10.1.2.1\n",
    )
    # Widening the source lets in nobody else, since there is nobody else.
    entries = ["permit icmp 10.1.1.0 0.0.0.255 any", "interface Gi0/1", "ip access-group IN in"]
    solution = solved_by("ip access-list extended IN", *entries, device="R2")
    lans = {"source": "10.1.1.0/24", "to": "10.1.9.0/24"}
    claims = [{**lans, "protocol": "icmp"}, {**lans, "except": {"protocol": "icmp"}, "expect": "blocked"}]
    found = findings("neighbours", **keys, **solution, testcases=[{"traffic": claims}])
    assert not any("0.0.1.255" in problem for problem in found)
    found = findings("neighbours", **keys, **solution, testcases=[{"traffic": claims[:1]}])
    assert any("a permit in" in problem and "port 3389" in problem for problem in found)


def test_a_blocked_claim_that_lets_any_ack_in_is_caught():
    keys = starting_with(
        R1="interface Lo0\n ip address 10.1.1.1 255.255.255.0\n" + ROUTE + "\n",
        R2="ip route 0.0.0.0 0.0.0.0 10.1.2.1\n",
    )
    entries = ["deny tcp any any", "permit ip any any", "interface Gi0/1", "ip access-group IN in"]
    keys |= solved_by("ip access-list extended IN", *entries, device="R2")
    claim = {"source": "10.1.1.0/24", "to": "10.1.9.0/24", "protocol": "tcp", "expect": "blocked"}
    for and_acks in (False, True):
        found = findings("neighbours", **keys, testcases=[{"traffic": [claim | {"and_acks": and_acks}]}])
        assert any("any ACK" in problem for problem in found) != and_acks


def test_a_routing_filter_that_lets_in_no_other_route_behaves_the_same():
    speaking = "router bgp {0}\n neighbor 10.1.2.{1} remote-as {1}\n"
    announcing = "ip route 10.1.8.0 255.255.255.0 Null0\n" + speaking.format(2, 1) + " redistribute static\n"
    keys = starting_with(R1=speaking.format(1, 2), R2=announcing + " redistribute connected\n")
    lines = ["ip prefix-list IN permit 10.1.9.0/24", "router bgp 1", "neighbor 10.1.2.2 prefix-list IN in"]
    learnt = {"device": "R1", "includes": "10.1.9.0/24"}
    found = "\n".join(findings("neighbours", **keys, **solved_by(*lines), testcases=[{"routes": [learnt]}]))
    assert "a permit in `ip prefix-list IN`" in found
    assert "10.1.9.0/24 le 32" not in found


def test_a_task_that_permitting_all_solves_is_caught():
    closed = "access-list 1 deny any\ninterface Gi0/1\n ip access-group 1 in\n"
    fix = solved_by("ip access-list standard 1", "5 permit 10.1.2.1", device="R2")
    assert findings("cheats", **starting_with(R2=closed), **probing(NEIGHBOUR), **fix) == [
        "permitting all solves the task"
    ]


def test_testcases_that_can_be_faked_are_caught():
    testcases = [
        {"name": "Known", "device": "R1", "expected_result": {"prefix": "10.1.9.0/24"}},
        {
            "name": "Shut",
            "device": "R1",
            "commands": ["show ip interface brief"],
            "expected_output": "administratively",
        },
        {"name": "Sound", "device": "R1", "commands": ["show run"], "expected_output": ROUTE},
    ]
    assert findings("fakes", testcases=testcases, **solved_by(ROUTE, "interface Lo5", "shutdown")) == [
        "a local loopback with the target's address passes 'Known'",
        "shutting R1 GigabitEthernet0/0 passes 'Shut'",
    ]
