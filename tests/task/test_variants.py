from ipaddress import IPv4Address, ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.task.model import HARVESTED
from orchestrator.task.variants import substitution, variant
from tests.task.samples import sample_task, task_data

NUMBERS = {"numbers": [{"value": 65001, "min": 64600, "max": 65400}]}


def changing(text, seed=1, **keys):
    return substitution(sample_task(intents=[text], **keys), seed)


def test_seed_zero_is_the_task_and_other_seeds_are_plain_tasks_that_never_change():
    task = sample_task(variation=NUMBERS)
    assert variant(task, 0) is task
    assert variant(task, 1).intents == ("MEL-R1: reach 10.131.251.0/24 by way of MEL-R2.",)
    assert "variation" not in variant(task, 1).to_data()
    assert len({variant(task, seed).digest() for seed in range(6)}) == 6


def test_one_substitution_runs_through_the_whole_task():
    task = variant(sample_task(), 4)
    first, second = task.topology.nodes
    hop = task.ground_truth_configs[0].configs[first][0].split()[-1]
    assert hop != "10.1.2.2"
    assert f"ip address {hop} " in task.startup_config(second)
    assert hop in task.ground_truth_configs[0].reasoning
    assert f"ip address {task.testcases[0].probes[0].to} " in task.startup_config(second)


OCTET = st.sampled_from([0, 1, 2, 4, 5, 16, 20, 64, 127, 200, 254, 255])
ADDRESS = st.builds(
    lambda head, rest: IPv4Address(bytes([*head, *rest][:4])),
    st.sampled_from([(10,), (172, 16), (172, 20), (192, 168), (203, 0, 113), (192, 0, 2), (8,)]),
    st.tuples(OCTET, OCTET, OCTET),
)
WILDCARD = st.sampled_from([2**bits - 1 for bits in range(25)] + [0xFE00, 0x0500FF, 0xFF00FF])


@given(st.lists(st.tuples(ADDRESS, WILDCARD), min_size=1, max_size=6), st.integers(1, 1000))
def test_what_each_wildcard_covers_stays_covered_and_the_change_can_be_undone(entries, seed):
    rules = [(int(address) & ~wildcard, wildcard) for address, wildcard in entries]
    text = "\n".join(
        f"{a}, permit {IPv4Address(base)} {IPv4Address(w)}"
        for (a, _), (base, w) in zip(entries, rules, strict=True)
    )
    change = changing(text, seed)

    def moved(number):
        return int(IPv4Address(change.text(str(IPv4Address(number)))))

    for base, wildcard in rules:
        assert moved(base) & wildcard == 0
        for address, _ in entries:
            assert (moved(int(address)) & ~wildcard == moved(base)) == (int(address) & ~wildcard == base)
    assert change.inverse().text(change.text(text)) == text


@pytest.mark.parametrize("seed", range(1, 20))
def test_order_class_masks_and_host_parts_stay(seed):
    text = (
        "10.1.5.1 10.2.3.7 10.2.250.9 172.17.1.1 192.168.9.1 network 10.0.0.0 255.255.255.0 0.0.0.255 8.8.8.8"
    )
    before, after = text.split(), changing(text, seed).text(text).split()
    assert after[5:] == before[5:]
    assert sorted(after[:5], key=ip_address) == after[:5]
    for old, new in zip(before[:5], after[:5], strict=True):
        assert old != new
        assert ip_address(new).is_private
        assert (old.split(".")[0], old.split(".")[3]) == (new.split(".")[0], new.split(".")[3])


def test_ipv6_and_escaped_addresses_move_with_the_rest():
    text = r"2001:db8:a::/48 2001:DB8:A:1::5/64 fe80::1 ::/0 10\.1\.2\.2 10.1.2.2 00:10:20"
    change = changing(text)
    block, host, *fixed, escaped, plain, time = change.text(text).split()
    assert ip_address(host.removesuffix("/64")) in ip_network(block) != ip_network("2001:db8:a::/48")
    assert (host.isupper(), fixed, time) == (True, ["fe80::1", "::/0"], "00:10:20")
    assert escaped.replace("\\", "") == plain != "10.1.2.2"
    assert escaped.count("\\") == 3


def test_names_and_numbers_change_only_where_they_stand_whole():
    change = changing("Anything.", variation=NUMBERS)
    r1, r2, number = change.names["R1"], change.names["R2"], change.numbers[65001]
    assert change.text("R1's R1-R2 R1-IN R12 TO-R2 R2.") == f"{r1}'s {r1}-{r2} R1-IN R12 TO-R2 {r2}."
    assert (
        change.text("AS65001 _65001_ 65001:10 165001 x65001")
        == f"AS{number} _{number}_ {number}:10 165001 x65001"
    )
    assert change.text("interface Vlan65001, vlan 10,65001") == f"interface Vlan{number}, vlan 10,{number}"
    assert change.data({"R1": [65001, True, None]}) == {r1: [number, True, None]}


def test_kept_and_ambiguous_things_stay():
    topology = {"nodes": ["R1", "R2", "no", "A", "E2", "7"]}
    change = changing("x", topology=topology, variation={"keep": ["R2", "10.1.0.0/16"]})
    assert list(change.names) == ["R1"]
    assert change.text("10.1.2.2") == "10.1.2.2"


@pytest.mark.parametrize("partial", ["10.1.x.x", "10.1.9.*", r"10\.1\.\d+", r"10\.1\.9\.[0-9]"])
def test_a_block_stays_if_the_task_writes_only_part_of_an_address_in_it(partial):
    change = changing(f"Reach {partial} from 172.16.5.0/24.")
    assert change.text("10.1.9.1") == "10.1.9.1"
    assert change.text("172.16.5.1") != "172.16.5.1"
    assert changing(r"Reach 10\.1\.9\.1.").text("10.1.9.1") != "10.1.9.1"


def test_harvesting_does_not_change_the_variants():
    found = {
        "solution_id": "h",
        "configs": {"R1": ["ip route 10.1.8.0 255.255.248.0 10.1.2.2"]},
        "provenance": HARVESTED,
    }
    grown = sample_task(ground_truth_configs=[*task_data()["ground_truth_configs"], found])
    assert variant(grown, 3).digest() == variant(sample_task(), 3).digest()
