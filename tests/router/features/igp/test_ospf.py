import re

import pytest
from ntc_templates.parse import parse_output

from tests.labs import boot, configure, link, pings, show
from tests.router.features.igp.support import chain, table

EVERYWHERE = "router ospf 1\n network 0.0.0.0 255.255.255.255 area 0\n"


def parsed(lab, device, command):
    return parse_output(platform="cisco_ios", command=command, data=show(lab, device, command))


def three_areas(r1="", r2="", r3=""):
    """Area 0 is R1 to R2, and area 1 is R2 to R3."""
    return chain(
        f"""
        interface Loopback1
         ip address 172.16.1.1 255.255.255.0
        ip route 192.168.8.0 255.255.255.0 Null0 tag 8
        ip route 192.168.9.0 255.255.255.128 Null0
        router ospf 1
         router-id 1.1.1.1
         network 0.0.0.0 255.255.255.255 area 0
        {r1}""",
        f"router ospf 2\n network 10.0.0.0 0.255.255.255 area 1\n network 10.0.12.0 0.0.0.255 area 0\n{r2}",
        f"""
        interface Loopback1
         ip address 10.3.1.3 255.255.255.0
        interface range Loopback1, GigabitEthernet0/0
         ip ospf 3 area 1
        {r3}""",
    )


@pytest.fixture(scope="module")
def areas():
    with three_areas(r1="redistribute static subnets") as lab:
        yield lab


def test_routes_have_ios_codes_and_costs(areas):
    assert table(areas, "R3") == {
        "1.1.1.1/32": "O IA [110/3]",
        "10.0.12.0/24": "O IA [110/2]",
        "172.16.1.1/32": "O IA [110/3]",
        "192.168.8.0/24": "O E2 [110/20]",
        "192.168.9.0/25": "O E2 [110/20]",
    }
    assert pings(areas, "R3", "172.16.1.1 source Loopback1")
    assert "Tag 8, type extern 2, forward metric 2" in show(areas, "R3", "show ip route 192.168.8.0")


def test_ntc_templates_read_the_show_commands(areas):
    neighbours = parsed(areas, "R2", "show ip ospf neighbor")
    assert [(each["neighbor_id"], each["state"]) for each in neighbours] == [
        ("1.1.1.1", "FULL/BDR"),
        ("10.3.1.3", "FULL/DR"),
    ]
    assert [each["area"] for each in parsed(areas, "R2", "show ip ospf neighbor detail")] == ["0", "1"]
    links = parsed(areas, "R1", "show ip ospf interface brief")
    assert [(each["interface"], each["state"], each["neighbors_fc"]) for each in links] == [
        ("Lo0", "LOOP", "0/0"),
        ("Lo1", "LOOP", "0/0"),
        ("Gi0/1", "BDR", "1/1"),
    ]
    assert {each["tag"] for each in parsed(areas, "R2", "show ip ospf database")} == {"", "0", "8"}
    assert "172.16.1.1" in [
        each["ls_link_id"] for each in parsed(areas, "R1", "show ip ospf database router")
    ]
    assert len(parsed(areas, "R1", "show ip ospf database network")) == 2


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("show ip ospf", "It is an area border router"),
        ("show ip ospf interface Gi0/0", "Hello 10, Dead 40"),
        ("show ip ospf border-routers", "i 1.1.1.1 [1] via 10.0.12.1, GigabitEthernet0/0, ASBR, Area 0"),
        ("show ip ospf database external 192.168.8.0", "External Route Tag: 8"),
        ("show ip ospf database summary self-originate", "Link State ID: 10.3.1.3"),
        ("show ip ospf rib", "1.1.1.1/32, Intra, cost 2, area 0"),
        ("show ip protocols", "10.0.12.0 0.0.0.255 area 0"),
    ],
)
def test_show_commands_tell_the_live_state(areas, command, expected):
    assert expected in show(areas, "R2", command)


INNER = {"1.1.1.1/32": "O IA [110/3]", "10.0.12.0/24": "O IA [110/2]", "172.16.1.1/32": "O IA [110/3]"}
ONLY_9 = "ip prefix-list P permit 192.168.9.0/25\n"
# Lines for R1, R2 and R3, those that undo them, and R3's table.
CHANGES = {
    "classful": (
        {"R1": ("redistribute static", "no redistribute static")},
        INNER | {"192.168.8.0/24": "O E2 [110/20]"},
    ),
    "route map": (
        {
            "R1": (
                "redistribute static subnets metric 5 route-map M\nroute-map M\n"
                "match tag 8\nset metric-type type-1",
                "no redistribute static",
            )
        },
        INNER | {"192.168.8.0/24": "O E1 [110/7]"},
    ),
    "distribute out": (
        {
            "R1": (
                f"redistribute static subnets\ndistribute-list prefix P out\n{ONLY_9}",
                "no redistribute static\nno distribute-list prefix P out",
            )
        },
        INNER | {"192.168.9.0/25": "O E2 [110/20]"},
    ),
    "distribute in": (
        {"R3": ("distribute-list 7 in\naccess-list 7 permit 1.1.1.1", "no distribute-list 7 in")},
        {"1.1.1.1/32": "O IA [110/3]"},
    ),
    "summary": (
        {
            "R1": (
                "redistribute static subnets metric 9\nsummary-address 192.168.8.0 255.255.252.0",
                "no redistribute static\nno summary-address 192.168.8.0 255.255.252.0",
            )
        },
        INNER | {"192.168.8.0/22": "O E2 [110/9]"},
    ),
    "range and filter": (
        {
            "R2": (
                "area 0 range 172.16.0.0 255.255.0.0 cost 50\narea 1 filter-list prefix F in\n"
                "ip prefix-list F permit 172.16.0.0/16 le 32",
                "no area 0 range 172.16.0.0 255.255.0.0\nno area 1 filter-list prefix F in",
            )
        },
        {"172.16.0.0/16": "O IA [110/51]"},
    ),
    "range": (
        {"R2": ("area 0 range 0.0.0.0 128.0.0.0", "no area 0 range 0.0.0.0 128.0.0.0")},
        {"0.0.0.0/1": "O IA [110/2]", "172.16.1.1/32": "O IA [110/3]"},
    ),
    "secondary": (
        {
            "R1": (
                "interface Gi0/1\nip address 10.9.0.1 255.255.0.0 secondary",
                "interface Gi0/1\nno ip address 10.9.0.1 255.255.0.0 secondary",
            )
        },
        INNER | {"10.9.0.0/16": "O IA [110/3]"},
    ),
    "new address": (
        {
            "R1": (
                "interface Lo1\nip address 172.16.7.1 255.255.255.0\ninterface Lo0\nshutdown",
                "interface Lo1\nip address 172.16.1.1 255.255.255.0\ninterface Lo0\nno shutdown",
            )
        },
        {"10.0.12.0/24": "O IA [110/2]", "172.16.7.1/32": "O IA [110/3]"},
    ),
    "other area": (
        {"R1": ("network 172.16.1.0 0.0.0.255 area 5", "no network 172.16.1.0 0.0.0.255 area 5")},
        INNER,
    ),
    "loopback's cost": (
        {"R1": ("interface Lo1\nip ospf cost 10", "interface Lo1\nno ip ospf cost")},
        INNER | {"172.16.1.1/32": "O IA [110/12]"},
    ),
    "router ID": ({"R2": ("router-id 9.9.9.9", "no router-id")}, INNER),
    "key chain": (
        {
            name: (
                "key chain K\nkey 1\nkey-string s\ncryptographic-algorithm hmac-sha-256\n"
                f"interface {port}\nip ospf authentication key-chain K",
                f"interface {port}\nno ip ospf authentication",
            )
            for name, port in (("R2", "Gi0/1"), ("R3", "Gi0/0"))
        },
        INNER,
    ),
    "default": (
        {"R1": ("default-information originate always", "no default-information originate")},
        INNER | {"0.0.0.0/0": "O*E2 [110/1]"},
    ),
    "conditional default": (
        {
            "R1": (
                f"default-information originate route-map C\n{ONLY_9}route-map C\n"
                "match ip address prefix-list P\nset metric 4",
                "no default-information originate",
            )
        },
        INNER | {"0.0.0.0/0": "O*E2 [110/4]"},
    ),
    "totally stubby": (
        {
            "R2": ("area 1 stub no-summary\narea 1 default-cost 9", "no area 1"),
            "R3": ("area 1 stub", "no area 1 stub"),
        },
        {"0.0.0.0/0": "O*IA [110/10]"},
    ),
    "nssa": (
        {
            "R2": ("area 1 nssa\nredistribute connected subnets", "no area 1\nno redistribute connected"),
            "R3": ("area 1 nssa", "no area 1 nssa"),
        },
        INNER | {"2.2.2.2/32": "O N2 [110/20]"},
    ),
    "nssa default": (
        {
            "R2": ("area 1 nssa default-information-originate", "no area 1"),
            "R3": ("area 1 nssa", "no area 1 nssa"),
        },
        INNER | {"0.0.0.0/0": "O*N2 [110/1]"},
    ),
    "cost and distance": (
        {
            "R3": (
                "auto-cost reference-bandwidth 10000\ndistance ospf inter-area 90",
                "no auto-cost\nno distance ospf",
            )
        },
        {"1.1.1.1/32": "O IA [90/12]", "10.0.12.0/24": "O IA [90/11]", "172.16.1.1/32": "O IA [90/12]"},
    ),
    "loopback as a network": (
        {"R1": ("interface Lo1\nip ospf network point-to-point", "interface Lo1\nno ip ospf network")},
        {"1.1.1.1/32": "O IA [110/3]", "10.0.12.0/24": "O IA [110/2]", "172.16.1.0/24": "O IA [110/3]"},
    ),
    "passive": (
        {"R2": ("passive-interface default\nno passive-interface Gi0/1", "no passive-interface default")},
        {"10.0.12.0/24": "O IA [110/2]"},
    ),
    "hello mismatch": (
        {"R3": ("interface Gi0/0\nip ospf hello-interval 5", "interface Gi0/0\nno ip ospf hello-interval")},
        {},
    ),
    "md5 on one side": ({"R3": ("area 1 authentication message-digest", "no area 1 authentication")}, {}),
    "md5": (
        {
            "R2": (
                "area 1 authentication message-digest\ninterface Gi0/1\n"
                "ip ospf message-digest-key 1 md5 cisco",
                "no area 1\ninterface Gi0/1\nno ip ospf message-digest-key 1",
            ),
            "R3": (
                "interface Gi0/0\nip ospf authentication message-digest\n"
                "ip ospf message-digest-key 1 md5 7 0822455D0A16",
                "interface Gi0/0\nno ip ospf authentication\nno ip ospf message-digest-key 1",
            ),
        },
        INNER,
    ),
    "wrong password": (
        {
            "R2": ("area 1 authentication\ninterface Gi0/1\nip ospf authentication-key one", "no area 1"),
            "R3": ("area 1 authentication\ninterface Gi0/0\nip ospf authentication-key two", "no area 1"),
        },
        {},
    ),
    "non-broadcast": (
        {
            "R2": (
                "neighbor 10.0.23.3\ninterface Gi0/1\nip ospf network non-broadcast",
                "no neighbor 10.0.23.3\ninterface Gi0/1\nno ip ospf network",
            ),
            "R3": ("interface Gi0/0\nip ospf network non-broadcast", "interface Gi0/0\nno ip ospf network"),
        },
        INNER,
    ),
}


@pytest.fixture(scope="module")
def live():
    with three_areas() as lab:
        yield lab


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_takes_effect_and_its_no_form_undoes_it(live, name):
    changes, expected = CHANGES[name]
    try:
        assert table(live, "R3") == INNER
        for device, (lines, _) in changes.items():
            configure(live, device, f"router ospf {device[1]}\n{lines}")
        assert table(live, "R3") == expected
    finally:
        for device, (_, undo) in changes.items():
            configure(live, device, f"router ospf {device[1]}\n{undo}")
    assert table(live, "R3") == INNER


@pytest.mark.long
@pytest.mark.parametrize("name", CHANGES)
def test_booting_with_a_change_gives_the_same_table(name):
    changes, expected = CHANGES[name]
    with three_areas(
        **{device.lower(): f"router ospf {device[1]}\n{lines}" for device, (lines, _) in changes.items()}
    ) as lab:
        assert table(lab, "R3") == expected


@pytest.mark.parametrize(
    ("away", "back"),
    [
        ("interface Gi0/1\nshutdown", "interface Gi0/1\nno shutdown"),
        ("interface Gi0/1\nip ospf 2 area 7", "interface Gi0/1\nno ip ospf 2 area 7"),
        ("interface Gi0/1\nip address 10.0.23.9 255.255.255.0", "interface Gi0/1"),
    ],
)
def test_an_areas_filters_outlast_its_last_interface(away, back):
    filters = (
        " area 1 filter-list prefix F in\n area 1 filter-list prefix F out\n"
        "ip prefix-list F deny 172.16.1.1/32\nip prefix-list F deny 10.3.1.3/32\n"
        "ip prefix-list F permit 0.0.0.0/0 le 32"
    )
    with three_areas(r2=filters) as lab:
        before = table(lab, "R1"), table(lab, "R3")
        assert "10.3.1.3/32" not in before[0]
        assert set(before[1]) == {"1.1.1.1/32", "10.0.12.0/24"}
        for lines in (away, back):
            configure(lab, "R2", lines)
            lab.settle()
        assert (table(lab, "R1"), table(lab, "R3")) == before


def test_a_serial_line_is_point_to_point_at_cost_64():
    with chain(EVERYWHERE, EVERYWHERE, serial=True) as lab:
        assert table(lab, "R1") == {"2.2.2.2/32": "O [110/65]"}
        assert "FULL/  -" in show(lab, "R1", "show ip ospf neighbor")
        lab.set_link(link("R1 Se0/1 <-> R2 Se0/0"), up=False)
        assert table(lab, "R1") == {}


def test_a_virtual_link_joins_an_area_to_the_backbone():
    through = (
        "router ospf 1\n network 10.0.12.0 0.0.0.255 area 1\n"
        " area 1 virtual-link {} authentication message-digest message-digest-key 1 md5 key\n"
    )
    first = through.format("2.2.2.2") + " network 1.1.1.1 0.0.0.0 area 0"
    second = through.format("1.1.1.1") + " network 2.2.2.2 0.0.0.0 area 2"
    with chain(first, second) as lab:
        assert table(lab, "R1") == {"2.2.2.2/32": "O IA [110/2]"}
        assert "OSPF_VL0 to router 2.2.2.2 is up" in show(lab, "R1", "show ip ospf virtual-links")


def test_a_designated_router_stays_until_the_processes_are_cleared():
    names = ["R1", "R2", "R3"]
    configs = {
        name: f"interface Gi0/0\n ip address 10.0.0.{name[1]} 255.255.255.0\n{EVERYWHERE}" for name in names
    }
    with boot([f"{name} Gi0/0 <-> SW Gi0/{name[1]}" for name in names], configs, {"SW": "switch"}) as lab:
        assert lab.settle()
        configure(lab, "R1", "interface Gi0/0\nip ospf priority 200")
        assert "State DROTHER" in show(lab, "R1", "show ip ospf interface")
        for name in names:
            configure(lab, name, "do clear ip ospf process")
        assert "State DR," in show(lab, "R1", "show ip ospf interface")


def test_only_external_bgp_routes_are_redistributed():
    def speaker(number, asn, peers):
        lines = [f"router bgp {asn}", f"network {number}.{number}.{number}.{number} mask 255.255.255.255"]
        return "\n".join([*lines, *(f"neighbor {address} remote-as {remote}" for address, remote in peers)])

    ospf = "\nrouter ospf 1\nnetwork 10.0.23.0 0.0.0.255 area 0\n"
    border = speaker(2, 2, [("10.0.12.1", 1)]) + ospf + "redistribute bgp 2 subnets"
    with chain(speaker(1, 1, [("10.0.12.2", 2)]), border, ospf) as lab:
        assert table(lab, "R3")["1.1.1.1/32"] == "O E2 [110/1]"
        assert "Tag 1, type extern 2" in show(lab, "R3", "show ip route 1.1.1.1")
        configure(lab, "R1", "no router bgp 1\n" + speaker(1, 2, [("10.0.12.2", 2)]))
        configure(lab, "R2", "router bgp 2\nno neighbor 10.0.12.1\nneighbor 10.0.12.1 remote-as 2")
        assert table(lab, "R2")["1.1.1.1/32"] == "B [200/0]"
        assert "1.1.1.1/32" not in table(lab, "R3")


def test_equal_paths_are_limited_and_a_filter_can_name_an_interface():
    def router(number):
        ports = (f"interface Gi0/{n}\n ip address 10.0.{n}.{number} 255.255.255.0\n" for n in (0, 1))
        return f"interface Lo0\n ip address {number}.0.0.1 255.255.255.255\n{''.join(ports)}{EVERYWHERE}"

    with boot(["R1 Gi0/0 <-> R2 Gi0/0", "R1 Gi0/1 <-> R2 Gi0/1"], {"R1": router(1), "R2": router(2)}) as lab:

        def hops():
            return re.findall(r"via ([\d.]+)", show(lab, "R1", "show ip route ospf"))

        assert hops() == ["10.0.0.2", "10.0.1.2"]
        configure(lab, "R1", "access-list 1 deny any\nrouter ospf 1\ndistribute-list 1 in Gi0/0")
        assert hops() == ["10.0.1.2"]
        configure(lab, "R1", "router ospf 1\nno distribute-list 1 in Gi0/0\nmaximum-paths 1")
        assert len(hops()) == 1


def test_an_inbound_filter_can_match_a_routes_metric_and_type():
    statics = "".join(f"ip route 172.16.{n}.0 255.255.255.0 Null0 tag {n}\n" for n in (1, 2))
    source = f"{statics}route-map OUT\n match tag 1\n set metric 77\nroute-map OUT permit 20\n{EVERYWHERE}"
    with chain(source, EVERYWHERE) as lab:
        configure(lab, "R1", "router ospf 1\nredistribute static subnets route-map OUT")
        configure(lab, "R2", "route-map IN deny 10\nmatch metric 77\nroute-map IN permit 20")
        configure(lab, "R2", "router ospf 1\ndistribute-list route-map IN in")
        assert list(table(lab, "R2")) == ["1.1.1.1/32", "172.16.2.0/24"]
        configure(lab, "R1", "route-map OUT\nset metric 78\nroute-map OUT permit 20\nset metric 77")
        assert list(table(lab, "R2")) == ["1.1.1.1/32", "172.16.1.0/24"]
        configure(lab, "R2", "route-map IN deny 15\nmatch route-type internal")
        assert list(table(lab, "R2")) == ["172.16.1.0/24"]
