"""R1 and R2 are in one AS, and both aggregate the subnet that R3 announces to R1."""

import pytest

from tests.labs import configure
from tests.router.features.bgp.network import changed, network, table

CONFIGS = {
    1: """
        route-map M
         set metric 5
        router bgp 1
         neighbor 10.0.12.2 remote-as 1
         neighbor 10.0.12.2 next-hop-self
         neighbor 10.0.13.3 remote-as 3
    """,
    2: "router bgp 1\n neighbor 10.0.12.1 remote-as 1",
    3: "router bgp 3\n network 10.3.0.0 mask 255.255.255.0\n neighbor 10.0.13.1 remote-as 1",
}
AGGREGATE = "router bgp 1\naggregate-address 10.3.0.0 255.255.0.0"


@pytest.fixture(scope="module")
def lab():
    with network("12 13", CONFIGS) as lab:
        yield lab


def sources(lab):
    return {(row["next_hop"], row["origin"]) for row in table(lab, "R1") if row["network"] == "10.3.0.0/16"}


@pytest.mark.parametrize("options", ["", "as-set"])
def test_an_aggregate_is_made_though_a_neighbour_announces_the_same(lab, options):
    with changed(lab, "R2", f"{AGGREGATE} {options}"):
        assert sources(lab) == {("10.0.12.2", "i")}
        with changed(lab, "R1", f"{AGGREGATE} {options}"):
            assert sources(lab) == {("0.0.0.0", "i"), ("10.0.12.2", "i")}


@pytest.mark.parametrize("options", ["", "as-set", "summary-only", "attribute-map M", "suppress-map M"])
def test_an_aggregate_goes_and_comes_with_its_last_route(lab, options):
    with changed(lab, "R1", f"{AGGREGATE} {options}"):
        assert sources(lab) == {("0.0.0.0", "i")}
        configure(lab, "R3", "interface Loopback0\nshutdown")
        gone = sources(lab)
        configure(lab, "R3", "interface Loopback0\nno shutdown")
        assert (gone, sources(lab)) == (set(), {("0.0.0.0", "i")})


@pytest.mark.parametrize(("options", "origin"), [("", "i"), ("as-set", "?")])
def test_only_a_set_takes_the_origin_of_its_routes(lab, options, origin):
    other = "ip route 10.3.9.0 255.255.255.0 Null0\nrouter bgp 3\nredistribute static"
    with changed(lab, "R1", f"{AGGREGATE} {options}"):
        with changed(lab, "R3", other):
            assert sources(lab) == {("0.0.0.0", origin)}
        assert sources(lab) == {("0.0.0.0", "i")}
