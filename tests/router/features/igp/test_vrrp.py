import pytest
from ntc_templates.parse import parse_output

from tests.labs import boot, configure, link, pings, show

SPELLINGS = {
    2: "{port}\n vrrp 12 ip 10.0.0.254\n vrrp 12 priority {priority}",
    3: (
        "fhrp version vrrp v3\n{port}\n vrrp 12 address-family ipv4\n"
        "  address 10.0.0.254 primary\n  priority {priority}"
    ),
}


def router(version, number, priority):
    port = f"interface Gi0/0\n ip address 10.0.0.{number} 255.255.255.0"
    own = f"interface Loopback0\n ip address 192.0.2.{number} 255.255.255.255\n"
    return own + SPELLINGS[version].format(port=port, priority=priority)


def state(lab, device, command="show vrrp brief"):
    (row,) = parse_output(platform="cisco_ios", command=command, data=show(lab, device, command))
    return row["state"].capitalize(), row["master_ip_address"]


@pytest.mark.parametrize("version", SPELLINGS)
def test_a_host_keeps_its_gateway_when_the_master_fails(version):
    host = "interface Gi0/0\n ip address 10.0.0.9 255.255.255.0\nip default-gateway 10.0.0.254"
    links = ["R1 Gi0/0 <-> SW Gi0/1", "R2 Gi0/0 <-> SW Gi0/2", "H Gi0/0 <-> SW Gi0/3"]
    configs = {"R1": router(version, 1, 110), "R2": router(version, 2, 100), "H": host}
    with boot(links, configs, {"SW": "switch", "H": "host"}) as lab:

        def gateway():
            assert pings(lab, "H", "10.0.0.254")
            return [name for name in ("R1", "R2") if pings(lab, "H", f"192.0.2.{name[1]} repeat 1 timeout 1")]

        assert state(lab, "R1") == ("Master", "10.0.0.1")
        assert state(lab, "R2", "show vrrp all") == ("Backup", "10.0.0.1")
        assert gateway() == ["R1"]
        assert "0000.5e00.010c" in show(lab, "H", "show arp")
        lab.set_link(link(links[0]), up=False)
        assert gateway() == ["R2"]
        lab.set_link(link(links[0]), up=True)
        assert state(lab, "R2") == ("Backup", "10.0.0.1")
        configure(lab, "R2", router(version, 2, 120))
        assert gateway() == ["R2"]
        configure(
            lab, "R2", "access-list 100 deny icmp any host 192.0.2.2\naccess-list 100 permit ip any any"
        )
        configure(lab, "R2", "interface Gi0/0\nip access-group 100 in")
        assert gateway() == []
