import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.evaluation.changes import common_subsequence
from orchestrator.evaluation.commands import Command, configs_after, score_commands
from tests.task.samples import sample_task

STARTUP = """
interface Gi0/0
 ip address 10.1.2.1 255.255.255.0
interface Gi0/1
 ip address 10.1.3.1 255.255.255.0
ip route 10.7.0.0 255.255.0.0 10.1.2.2
ip access-list extended OLD
 permit tcp any any eq 22
 permit udp any any
 deny ip any any
route-map KEPT permit 10
 set metric 1
route-map KEPT permit 20
 set metric 2
"""


def score(applied, *solutions):
    """Commands are separated by semicolons, and devices by a bar."""

    def configs(text):
        return {node: part.split(";") for node, part in zip(("R1", "R2"), text.split("|"), strict=False)}

    known = [{"solution_id": str(n), "configs": configs(text)} for n, text in enumerate(solutions)]
    task = sample_task(startup_configs={"R1": STARTUP, "R2": STARTUP}, ground_truth_configs=known)
    return score_commands(task, configs_after(task, {}), configs_after(task, configs(applied)))


WEB = (
    "ip access-list extended WEB;deny tcp host 10.0.0.1 any eq www;permit ip any any;"
    "int Gi0/0;ip access-group WEB in"
)


@pytest.mark.parametrize(
    ("applied", "solution"),
    [
        (
            "access-list 120 deny tcp 10.0.0.1 0.0.0.0 any eq 80;access-list 120 permit ip any any;"
            "int g0/0;ip access-g 120 in",
            WEB,
        ),
        (
            "conf t;ip route 10.9.0.0 255.255.0.0 10.1.2.9;no ip route 10.9.0.0 255.255.0.0 10.1.2.9;"
            + WEB
            + ";end",
            WEB,
        ),
        ("ip access-list ext OLD;25 permit icmp any any", "ip access-list ext OLD;5 permit icmp any any"),
        ("ip prefix-list A seq 7 permit 10.0.0.0/8", "ip prefix-list B permit 10.0.0.0/8"),
        (
            "route-map X deny 3;match ip address prefix-list P;route-map X permit 4;set metric 9;"
            "ip prefix-list P permit 10.0.0.0/8",
            "ip prefix-list Q permit 10.0.0.0/8;route-map Y deny 10;match ip address prefix-list Q;"
            "route-map Y permit 20;set metric 9",
        ),
        (
            "access-list 1 permit 10.2.0.0;access-list 2 permit 10.1.0.0;int g0/0;ip access-g 2 in;"
            "ip access-g 1 out",
            "access-list 1 permit 10.1.0.0;access-list 2 permit 10.2.0.0;int g0/0;ip access-g 1 in;"
            "ip access-g 2 out",
        ),
        (
            "router ospf 7;network 10.1.2.0 0.0.0.255 area 0",
            "router ospf 1;network 10.1.2.0 0.0.0.255 area 0",
        ),
        ("banner motd #Keep\ninterface out#", "banner motd $Keep\ninterface out$"),
        ("router eigrp 1;network 10.0.0.0", "router eigrp 1; network 10.0.0.0"),
    ],
)
def test_the_same_change_in_other_words_scores_one(applied, solution):
    result = score(applied, solution)
    assert (result.score, result.missing, result.extra) == (1, (), ())


@pytest.mark.parametrize(
    ("applied", "solution", "counts"),
    [
        ("", WEB, (0, 4, 0)),
        (WEB.replace("Gi0/0", "Gi0/1"), WEB, (3, 1, 1)),
        (WEB.replace("access-group WEB", "access-group OTHER"), WEB, (3, 1, 1)),
        (
            WEB.replace("ip access-list extended WEB;", "ip access-list extended WEB;permit ip any any;"),
            WEB,
            (3, 1, 1),
        ),
        (
            "ip access-list ext OLD;permit icmp any any",
            "ip access-list ext OLD;5 permit icmp any any",
            (0, 1, 1),
        ),
        ("int g0/0;ip access-group NEW in", "int g0/0;ip access-group OLD in", (0, 1, 1)),
        ("route-map KEPT permit 20;set tag 5", "route-map KEPT permit 10;set tag 5", (0, 1, 1)),
        ("|" + WEB, WEB, (0, 4, 4)),
        (WEB + "|hostname X", WEB + "|" + WEB, (4, 4, 1)),
    ],
)
def test_matched_missing_and_extra(applied, solution, counts):
    result = score(applied, solution)
    assert (len(result.matched), len(result.missing), len(result.extra)) == counts


def test_removals_count_and_the_closest_solution_is_taken():
    removal = "no ip route 10.7.0.0 255.255.0.0 10.1.2.2"
    result = score(f"{removal};int g0/1;shut;no ip proxy-arp", WEB, f"{removal};int g0/0;shut")
    assert (result.solution, result.matched) == ("1", (Command("R1", (), removal),))
    assert result.missing == (Command("R1", ("interface GigabitEthernet0/0",), "shutdown"),)
    assert (result.precision, result.recall, result.score) == pytest.approx((1 / 3, 1 / 2, 0.4))


def test_without_ground_truth_there_is_no_score_and_nothing_is_printed(capfd):
    assert score(WEB) is None
    score(WEB, WEB)
    assert capfd.readouterr() == ("", "")


def test_a_flood_of_look_alike_names_is_scored():
    flood = ";".join(f"ip access-list extended N{n};permit ip any any" for n in range(400))
    assert len(score(flood, WEB).matched) == 2


@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_the_common_subsequence_is_a_longest_one(first, second):
    row = [0] * (len(second) + 1)
    for a in first:
        above, row = row, [0]
        for j, b in enumerate(second):
            row.append(above[j] + 1 if a == b else max(above[j + 1], row[j]))
    pairs = common_subsequence(first, second, str)
    assert len(pairs) == row[-1]
    assert all(first[i] == second[j] for i, j in pairs)
    assert all(
        len(set(side)) == len(pairs) and list(side) == sorted(side) for side in zip(*pairs, strict=True)
    )
