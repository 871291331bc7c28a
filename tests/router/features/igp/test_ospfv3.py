from tests.labs import configure, pings, show
from tests.router.features.igp.support import chain, table6

CLASSIC = """
interface range Loopback0, GigabitEthernet0/1
 ipv6 ospf 1 area 0
ipv6 route 2001:db8:88::/48 Null0
ipv6 router ospf 1
 redistribute static metric-type 1
"""
BORDER = "interface Gi0/0\n ospfv3 1 ipv6 area 0\ninterface Gi0/1\n ospfv3 1 ipv6 area 1\n"
FAMILY = "interface range Loopback0, GigabitEthernet0/0\n ospfv3 1 ipv6 area 1\n"
LEARNED = {
    "2001:db8:1::1/128": "OI [110/3]",
    "2001:db8:12::/64": "OI [110/2]",
    "2001:db8:88::/48": "OE1 [110/22]",
}
KEY = "authentication ipsec spi 500 md5 " + "0123456789abcdef" * 2


def test_both_styles_route_together():
    with chain(CLASSIC, BORDER, FAMILY) as lab:
        assert table6(lab, "R3") == LEARNED
        assert pings(lab, "R3", "2001:db8:1::1 source Loopback0")
        assert show(lab, "R2", "show ospfv3 neighbor").count("FULL/") == 2
        assert "Gi0/1" in show(lab, "R2", "show ipv6 ospf interface brief")
        assert "2001:DB8:88::/48" in show(lab, "R2", "show ipv6 ospf database")

        configure(lab, "R3", f"interface Gi0/0\nipv6 ospf {KEY}")
        assert table6(lab, "R3") == {}
        configure(lab, "R2", f"router ospfv3 1\narea 1 {KEY}")
        assert table6(lab, "R3") == LEARNED

        configure(
            lab, "R2", "router ospfv3 1\naddress-family ipv6 unicast\narea 0 range 2001:db8::/40 cost 7"
        )
        configure(
            lab,
            "R3",
            "ipv6 prefix-list P permit 2001:db8::/40\nrouter ospfv3 1\ndistribute-list prefix-list P in",
        )
        assert table6(lab, "R3") == {"2001:db8::/40": "OI [110/8]"}

        configure(lab, "R2", "router ospfv3 1\narea 1 stub no-summary")
        configure(lab, "R3", "router ospfv3 1\nno distribute-list prefix-list P in\narea 1 stub")
        assert list(table6(lab, "R3")) == ["::/0"]
        assert pings(lab, "R3", "2001:db8:1::1 source Loopback0")
