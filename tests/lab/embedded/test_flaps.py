"""A link that is back before zebra has looked at its loss."""

from textwrap import dedent

import pytest

from tests.lab.embedded import inside
from tests.labs import boot, configure, link, pings
from tests.router import histories

LINKS = ["R1 Gi0/0 <-> R2 Gi0/0"]


def router(own, other):
    return f"""
        interface Gi0/0
         ip address 10.0.0.{own} 255.255.255.0
        interface Loopback0
         ip address 192.0.2.{own} 255.255.255.255
        ip route 0.0.0.0 0.0.0.0 10.0.0.{other}
    """


def test_routes_that_the_kernel_dropped_in_a_flap_come_back():
    with boot(LINKS, {"R1": router(1, 2), "R2": router(2, 1)}) as lab:
        assert lab.settle()
        zebras = inside.daemons(lab, "zebra")
        for each in zebras:
            each.suspend()
        inside.host(lab, "R2").check_output("ip link set eth0 down && sleep 0.1 && ip link set eth0 up")
        assert "default" not in inside.host(lab, "R2").check_output("ip route")
        for each in zebras:
            each.resume()
        # The lab knows nothing of this flap, and would not look again.
        configure(lab, "R2", "hostname EDGE")
        assert lab.settle()
        assert pings(lab, "R1", "192.0.2.2") and pings(lab, "R2", "192.0.2.1")
        assert not lab.restarts()


def test_a_floating_route_takes_over_on_a_link_that_has_flapped():
    spare = "interface Gi0/1\n ip address 10.0.1.{} 255.255.255.0\nip route 0.0.0.0 0.0.0.0 10.0.1.{} 200"
    configs = {f"R{n}": dedent(router(n, 3 - n)) + spare.format(n, 3 - n) for n in (1, 2)}
    with boot([*LINKS, "R1 Gi0/1 <-> R2 Gi0/1"], configs) as lab:
        for up in (False, True, False):
            lab.set_link(link(LINKS[0]), up)
            assert lab.settle()
            # Zebra could come back to a next hop object that the flap has deleted.
            assert "nhid" not in inside.host(lab, "R1").check_output("ip route")
            assert pings(lab, "R1", "192.0.2.2")
            configure(lab, "R1", "interface Gi0/1\nshutdown\nno shutdown")


@pytest.mark.parametrize("network", ["isis", "ospf rip bgp"])
def test_a_failure_that_zebra_has_followed_rebuilds_nothing(network):
    with boot(histories.LINKS, histories.configs(network.split())) as lab:
        assert lab.settle()
        zebras = set(inside.daemons(lab, "zebra"))
        for cable in map(link, histories.LINKS):
            for up in (False, True):
                lab.set_link(cable, up)
                assert lab.settle()
        assert set(inside.daemons(lab, "zebra")) == zebras
