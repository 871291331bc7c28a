"""Which of its own subnets an IS-IS router advertises, and in which level."""

import pytest

from tests.labs import configure, link, pings, show
from tests.router.features.bgp.network import changed, network, prefixes
from tests.router.features.igp.support import chain, table, table6
from tests.router.features.igp.test_isis import router

HIDE = "no isis advertise prefix"


@pytest.fixture(scope="module", params=["narrow", "wide"])
def square(request):
    """R1 reaches R4 by R2 and by R3. Isisd cuts names as long as these short, to the same letters."""
    pairs = "12 13 24 34"
    configs = {}
    for n in range(1, 5):
        ports = [f"Gi0/{pair.replace(str(n), '')}" for pair in pairs.split() if str(n) in pair]
        extra = (
            f" metric-style {request.param}\n passive-interface Loopback0\nhostname distribution-router-{n}"
        )
        configs[n] = router(n, 1, ", ".join(ports), extra)
    with network(pairs, configs) as lab:
        yield lab


def test_a_subnet_is_reached_through_the_end_that_still_advertises_it(square):
    assert table(square, "R1")["10.0.24.0/24"] == "i L1 [115/20]"
    with changed(square, "R2", f"interface Gi0/4\n{HIDE}"):
        assert f" {HIDE}\n" in square.running_config("R2")
        assert table(square, "R1")["10.0.24.0/24"] == "i L1 [115/30]"
        assert table6(square, "R1")["2001:db8:24::/64"] == "I1 [115/30]"
        assert show(square, "R1", "show ip route 10.0.24.0").count("via Gigabit") == 2
        assert pings(square, "R1", "10.0.24.4")
        square.set_link(link("R1 Gi0/3 <-> R3 Gi0/1"), up=False)
        assert table(square, "R3")["10.0.12.0/24"] == "i L1 [115/30]"
        assert show(square, "R1", "show ip route 10.0.24.0").count("via Gigabit") == 1
        square.set_link(link("R1 Gi0/3 <-> R3 Gi0/1"), up=True)

        with changed(square, "R4", f"interface Gi0/2\n{HIDE}"):
            assert "10.0.24.0/24" not in table(square, "R1")
            assert "2001:db8:24::/64" not in table6(square, "R1")
            assert "10.0.24.0" not in show(square, "R1", "show isis database detail")
            assert not pings(square, "R1", "10.0.24.4")
            assert pings(square, "R2", "10.4.0.1 source Loopback0")
    assert table(square, "R1")["10.0.24.0/24"] == "i L1 [115/20]"


def test_passive_only_is_set_for_each_family(square):
    only = "router isis\nadvertise passive-only"
    joined = "interface Loopback1\nip address 10.44.0.1 255.255.255.0\nip router isis"
    with changed(square, "R2", only), changed(square, "R3", only), changed(square, "R4", f"{joined}\n{only}"):
        assert list(table(square, "R1")) == ["10.2.0.0/24", "10.3.0.0/24", "10.4.0.0/24"]
        assert pings(square, "R1", "10.4.0.1 source Loopback0")
        assert table6(square, "R1")["2001:db8:24::/64"] == "I1 [115/20]"
        configure(square, "R2", "router isis\naddress-family ipv6\nadvertise passive-only")
        assert table6(square, "R1")["2001:db8:24::/64"] == "I1 [115/30]"


def test_redistributing_at_the_highest_metric_strikes_nothing_out(square):
    before = table(square, "R1")
    with changed(square, "R2", "router isis\nredistribute connected level-1-2 metric 63"):
        assert table(square, "R1") == before


def test_a_level_2_circuit_stays_out_of_level_1_and_a_summary_covers_links():
    def without_ipv6(*args):
        return router(*args).replace(" ipv6 router isis\n", "")

    backbone = "interface Gi0/1\n isis circuit-type level-2-only\n"
    with chain(
        without_ipv6(1, 1, "Lo0, Gi0/1", " is-type level-1"),
        without_ipv6(2, 1, "Gi0/0, Gi0/1"),
        without_ipv6(3, 1, "Gi0/0, Gi0/1", backbone),
        without_ipv6(4, 2, "Lo0, Gi0/0", " is-type level-2"),
    ) as lab:
        assert list(table(lab, "R1")) == ["0.0.0.0/0", "10.0.23.0/24"]
        assert table(lab, "R2")["10.0.34.0/24"] == "i L2 [115/20]"
        assert pings(lab, "R1", "10.0.34.4 source Loopback0")

        for border in ("R2", "R3"):
            configure(lab, border, "router isis\nsummary-address 10.0.0.0 255.255.224.0")
        assert list(table(lab, "R4")) == ["1.1.1.1/32", "10.0.0.0/19"]
        assert pings(lab, "R4", "10.0.12.1")

        configure(lab, "R2", "router bgp 2\nredistribute isis level-1")
        assert prefixes(lab, "R2") == {"1.1.1.1/32"}
