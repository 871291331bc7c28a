import re

import pytest

from orchestrator.ios.features.policy.values import posix_regex
from orchestrator.ios.text import load_config


def texts(text):
    return [entry.text for entry in load_config(text).config.walk()]


def failures(text):
    return [(line.verdict, line.text) for line in load_config(text).lines if line.failed]


def test_prefix_list_entries_are_numbered_and_removed_as_on_ios():
    text = "ip prefix-list P permit 10.0.0.0/8 le 32 ge 9\nip prefix-list P deny 10.1.1.1/24\n"
    first, second = (
        "ip prefix-list P seq 5 permit 10.0.0.0/8 ge 9",
        "ip prefix-list P seq 10 deny 10.1.1.0/24",
    )
    assert texts(text) == texts(text + text) == [first, second]
    assert texts(f"{text}no ip prefix-list P seq 5") == [second]
    assert texts(f"{text}no ip prefix-list P deny 10.1.1.0/24") == [first]
    assert texts(f"{text}no ip prefix-list P") == []


@pytest.mark.parametrize("bounds", ["ge 10 le 24", "le 16", "ge 30 le 28"])
def test_a_range_outside_its_prefix_fails(bounds):
    line = f"ip prefix-list P permit 13.0.0.0/24 {bounds}"
    assert (failures(line), texts(line)) == ([("invalid", line)], [])


def test_match_lines_gather_values_and_give_them_back():
    text = "route-map M\nmatch ip address 1 2\nmatch ip address 3\nno match ip address 2\n"
    assert texts(text) == ["route-map M permit 10", "match ip address 1 3"]
    assert texts(f"{text}no match ip address") == ["route-map M permit 10"]


def test_communities_have_one_spelling():
    assert texts("route-map M\nset community no-exp 65537\nset community 1:0 add")[1] == (
        "set community 1:0 1:1 no-export additive"
    )


def test_a_match_that_cannot_be_made_is_refused_in_either_order():
    use, clause = "router bgp 1\nredistribute static route-map M", "route-map M\nmatch ip route-source 1"
    assert failures(f"{use}\n{clause}") == [("unsupported", "match ip route-source 1")]
    assert failures(f"{clause}\n{use}") == [("unsupported", "redistribute static route-map M")]


@pytest.mark.parametrize(
    ("regex", "matching", "other"),
    [
        ("_100_", "2 100 3", "2 1000"),
        ("^100 200$", "100 200", "100 2000"),
        ("^[0-9]+_[^1]", "5 23", "5 13"),
        (r"^([0-9]+)(_\1)*$", "7 7 7", "7 7 8"),
        (r"_([0-9]+)_\1$", "1 7 7", "1 7 8"),
        (r"^\(65001\)", "(65001) 4", "65001 4"),
        ("{1,2}", "3 {1,2}", "3 1"),
    ],
)
def test_a_regex_keeps_its_meaning_in_frr(regex, matching, other):
    expanded = posix_regex(regex).replace("_", "(^|[,{}() ]|$)")
    assert re.search(expanded, matching)
    assert not re.search(expanded, other)


@pytest.mark.parametrize("regex", ["(100", "*1", "[0-9", "1\\", r"\1", "(?=1)"])
def test_a_broken_regex_is_invalid(regex):
    line = f"ip as-path access-list 1 permit {regex}"
    assert failures(line) == [("invalid", line)]
