"""DHCP on real packets. H1 and H2 are behind the relay GW, and S1 and S2 are servers beyond it."""

import pytest
from ntc_templates.parse import parse_output

from tests.labs import boot, configure, link, pings, show

FIRST = "GW Gi0/1 <-> S1 Gi0/0"
LINKS = [FIRST, "GW Gi0/2 <-> S2 Gi0/0", "H1 Gi0/0 <-> GW Gi1/1", "H2 Gi0/0 <-> GW Gi1/2"]
POOL = "ip dhcp pool LAN\n network 10.0.0.0 /24\n default-router 10.0.0.1\n dns-server 9.9.9.9\n lease 7\n"
CONFIGS = {
    "GW": "interface range Gi1/1-2\n switchport mode access\n"
    "interface Vlan1\n ip address 10.0.0.1 255.255.255.0\n"
    + "".join(f" ip helper-address 10.0.{n}.2\n" for n in (1, 2))
    + "".join(f"interface Gi0/{n}\n ip address 10.0.{n}.1 255.255.255.0\n" for n in (1, 2)),
    **{
        f"S{n}": f"interface Gi0/0\n ip address 10.0.{n}.2 255.255.255.0\n"
        f"ip route 0.0.0.0 0.0.0.0 10.0.{n}.1\n"
        f"ip dhcp excluded-address 10.0.0.1 10.0.0.{n}9\n{POOL}"
        for n in (1, 2)
    },
    **dict.fromkeys(("H1", "H2"), "interface Gi0/0\n ip address dhcp"),
}


@pytest.fixture
def lab():
    with boot(LINKS, CONFIGS, {"H1": "host"}) as running:
        yield running
        assert not running.restarts()


def table(lab, device, command):
    return parse_output("cisco_ios", command, show(lab, device, command))


def addresses(lab):
    return sorted(table(lab, host, "show ip interface brief")[0]["ip_address"] for host in ("H1", "H2"))


def test_clients_get_addresses_through_a_relay_and_outlive_a_server(lab):
    assert addresses(lab) == ["10.0.0.20", "10.0.0.21"]
    assert [row["ip_address"] for row in table(lab, "S1", "show ip dhcp binding")] == addresses(lab)
    assert not table(lab, "S2", "show ip dhcp binding")
    assert "0.0.0.0/0 [254/0] via 10.0.0.1" in show(lab, "H2", "show ip route")
    lab.set_link(link(FIRST), False)
    assert addresses(lab) == ["10.0.0.30", "10.0.0.31"]
    assert all(pings(lab, host, "10.0.2.2") for host in ("H1", "H2"))
    assert "ip address dhcp" in lab.running_config("H1")


def test_a_server_that_a_relay_knows_by_two_addresses_keeps_its_bindings(lab):
    configure(lab, "S1", "interface Lo0\nip address 10.0.9.9 255.255.255.255")
    configure(
        lab, "GW", "ip route 10.0.9.9 255.255.255.255 10.0.1.2\ninterface Vlan1\nip helper-address 10.0.9.9"
    )
    rows = show(lab, "GW", "show ip helper-address").splitlines()[1:]
    assert [row.split()[-4] for row in rows] == ["10.0.1.2", "10.0.2.2", "10.0.9.9"]
    assert addresses(lab) == ["10.0.0.20", "10.0.0.21"]
    assert [row["ip_address"] for row in table(lab, "S1", "show ip dhcp binding")] == addresses(lab)


@pytest.mark.parametrize(
    "lines",
    ["no service dhcp", "interface Vlan1\nno ip helper-address", "access-list 1 permit 10.0.0.0 0.0.0.255"],
)
def test_no_address_outlasts_what_gave_it(lab, lines):
    assert lab.settle()
    configure(lab, "GW", f"{lines}\ninterface Vlan1\nip access-group 1 in")
    assert addresses(lab) == ["unassigned", "unassigned"]


def test_a_local_server_keeps_a_reserved_address_for_its_client(lab):
    mac = table(lab, "H1", "show interfaces")[0]["mac_address"]
    reserved = f"ip dhcp pool ONE\nhost 10.0.0.2 255.255.255.0\nhardware-address {mac}"
    configure(lab, "GW", f"interface Vlan1\nno ip helper-address\n{POOL}{reserved}")
    assert addresses(lab) == ["10.0.0.2", "10.0.0.3"]
    assert pings(lab, "H1", "10.0.1.2")
    assert [row["type"] for row in table(lab, "GW", "show ip dhcp binding")] == ["Manual", "Automatic"]
