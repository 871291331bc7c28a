from orchestrator.results.failures import causes
from orchestrator.results.model import Command, CommandDiff, Verdict
from tests.results.sample import trial


def counted(trials, heading):
    return [(cause.text, len(cause.trials)) for cause in causes(trials)[heading]]


def missing(*lines):
    return CommandDiff(missing=[Command(device="R1", parents=line[:-1], text=line[-1]) for line in lines])


def test_commands_count_across_tasks_and_once_in_a_trial():
    peers = [(f"router bgp 6500{n}", f"neighbor 10.0.0.{n} route-map FROM-{n} in") for n in range(3)]
    trials = [
        trial("a", score=0, commands=missing(("ipv6 route ::/0 Null0",), *peers[:2])),
        trial("b", score=0, commands=missing(peers[2])),
        trial("solved another way", commands=missing(*peers)),
    ]
    assert counted(trials, "Commands missing") == [
        ("router bgp ... > neighbor ... route-map ... in", 2),
        ("ipv6 route ...", 1),
    ]


def test_a_testcase_is_the_same_one_whatever_a_seed_renames():
    trials = [
        trial(task, score=0, seed=seed, testcases=[Verdict(name=f"R{seed} is reached", status="fail")])
        for task, seed in (("u", 0), ("t", 0), ("t", 1))
    ]
    assert counted(trials, "Testcases failed") == [("R0 is reached (t)", 2), ("R0 is reached (u)", 1)]


def test_an_error_is_no_failure():
    assert causes([trial(score="error", stop_reason="crashed"), trial(stop_reason="submitted")]) == {}
