"""The daemons end up knowing the same, however late they get a core."""

import threading

from tests.lab.embedded.inside import daemons
from tests.labs import boot, configure, show
from tests.router.features.igp.support import chain, table, table6

NUMBERS = range(1, 21)
LOOPBACKS = "".join(
    f"interface Loopback{n}\n ip address 172.16.{n}.1 255.255.255.0\n ipv6 address 2001:db8:a:{n}::1/64\n"
    for n in NUMBERS
)
OSPF = "router ospf 1\n network 0.0.0.0 255.255.255.255 area 0\n"


def learned(routes, start):
    return [prefix for prefix in routes if prefix.startswith(start)]


def test_a_zebra_that_is_kept_waiting_learns_the_addresses_of_new_interfaces():
    with chain(
        "router ospf 1\n network 10.0.0.0 0.0.255.255 area 0\n redistribute connected subnets", OSPF
    ) as lab:
        zebras = daemons(lab, "zebra")
        for zebra in zebras:
            zebra.suspend()
        threading.Timer(2, lambda: [zebra.resume() for zebra in zebras]).start()
        configure(lab, "R1", LOOPBACKS)
        assert learned(table(lab, "R2"), "172.") == [f"172.16.{n}.0/24" for n in NUMBERS]


def test_every_loopback_is_advertised_when_many_appear_at_once():
    joined = "interface range Gi0/1, Loopback1 - 20\n ipv6 ospf 1 area 0\n"
    with chain(LOOPBACKS + joined + OSPF, f"{OSPF}interface Gi0/0\n ipv6 ospf 1 area 0") as lab:
        assert learned(table(lab, "R2"), "172.") == [f"172.16.{n}.1/32" for n in NUMBERS]
        assert learned(table6(lab, "R2"), "2001:db8:a:") == [f"2001:db8:a:{n}::1/128" for n in NUMBERS]


def test_a_static_route_that_rests_on_another_is_installed_at_every_boot():
    """The default route's next hop goes by an alias. Left to itself, zebra loses about one in ten."""
    config = f"""
        interface Gi0/0
         ip address 10.0.0.1 255.255.255.0
        ip route 0.0.0.0 0.0.0.0 10.0.0.2
        {OSPF}passive-interface default
        default-information originate
        """
    names = [f"R{n}" for n in range(12)]
    links = [f"{one} Gi0/0 <-> {other} Gi0/0" for one, other in zip(names[::2], names[1::2], strict=True)]
    with boot(links, dict.fromkeys(names, config)) as lab:
        found = {show(lab, name, "show ip route static").splitlines()[-1] for name in names}
    assert found == {"S*    0.0.0.0/0 [1/0] via 10.0.0.2"}
