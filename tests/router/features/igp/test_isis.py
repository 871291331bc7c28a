from ntc_templates.parse import parse_output

from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.catalog import load
from tests.labs import configure, link, need_lab, pings, show
from tests.router.features.igp.support import chain, table, table6
from tests.support import ROOT


def router(number, area, ports, extra=""):
    joined = f"interface range {ports}\n ip router isis\n ipv6 router isis\n"
    return f"{joined}router isis\n net 49.000{area}.0000.0000.000{number}.00\n{extra}"


def test_levels_metrics_summaries_and_passwords():
    first = router(1, 1, "Lo0, Gi0/1", " is-type level-1")
    border = router(2, 1, "Gi0/0, Gi0/1", " passive-interface Loopback0")
    with chain(first, border, router(3, 2, "Lo0, Gi0/0", " is-type level-2")) as lab:
        assert table(lab, "R1") == {
            "0.0.0.0/0": "i*L1 [115/10]",
            "2.2.2.2/32": "i L1 [115/10]",
            "10.0.23.0/24": "i L1 [115/20]",
        }
        backbone = {"2.2.2.2/32": "i L2 [115/10]", "10.0.12.0/24": "i L2 [115/20]"}
        assert table(lab, "R3") == backbone | {"1.1.1.1/32": "i L2 [115/30]"}
        assert table6(lab, "R3")["2001:db8:1::/64"] == "I2 [115/30]"
        assert pings(lab, "R1", "3.3.3.3 source Loopback0")
        rows = parse_output(
            platform="cisco_ios", command="show isis neighbors", data=show(lab, "R2", "show isis neighbors")
        )
        assert [(row["system_id"], row["type"], row["state"]) for row in rows] == [
            ("R1", "L1", "UP"),
            ("R3", "L2", "UP"),
        ]
        assert "IP 3.3.3.3/32" in show(lab, "R2", "show isis database level-2 detail")

        configure(lab, "R2", "router isis\nsummary-address 1.0.0.0 255.0.0.0")
        configure(lab, "R3", "interface Gi0/0\nisis metric 100")
        assert table(lab, "R3")["1.0.0.0/8"] == "i L2 [115/83]"
        assert "1.1.1.1/32" not in table(lab, "R3")
        assert table(lab, "R2")["1.0.0.0/8"] == "i su Null0"

        configure(lab, "R3", "interface Gi0/0\nno isis metric\nisis password secret")
        assert table(lab, "R3") == {}
        configure(lab, "R2", "interface Gi0/1\nisis password secret")
        lab.set_link(link("R1 Gi0/1 <-> R2 Gi0/0"), up=False)
        assert table(lab, "R3") == {"2.2.2.2/32": "i L2 [115/10]"}


def test_wide_metrics_on_a_serial_line():
    wide = " metric-style wide\n metric 500\n redistribute static ip\nip route 192.0.2.0 255.255.255.0 Null0"
    with chain(
        router(1, 1, "Lo0, Se0/1", wide), router(2, 1, "Se0/0", " metric-style wide"), serial=True
    ) as lab:
        assert table(lab, "R2") == {"1.1.1.1/32": "i L1 [115/510]", "192.0.2.0/24": "i L2 [115/10]"}


def test_an_area_with_two_borders_fails_over_and_back_again_and_again():
    task = load("routing/isis-new-region", ROOT).task
    need_lab()
    with open_lab(task, LabSettings()) as lab:
        for device, lines in task.ground_truth_configs[0].configs.items():
            configure(lab, device, "\n".join(lines))
        for up in (False, True) * 4:
            lab.settle()
            lab.set_link(link("GW1 Gi0/1 <-> ACC Gi0/0"), up)
            assert pings(lab, "NOC", "10.60.9.10")


def test_the_discard_route_of_an_ospf_summary_is_not_redistributed_as_one_of_isis():
    ospf = "router ospf 1\n network 10.0.23.0 0.0.0.255 area 0\n"
    border = router(2, 1, "Gi0/0") + ospf + " redistribute isis level-1 subnets"
    with chain(router(1, 1, "Lo0, Gi0/1", " is-type level-1"), border, ospf) as lab:
        assert table(lab, "R3") == {"1.1.1.1/32": "O E2 [110/20]"}
        configure(lab, "R2", "router ospf 1\nsummary-address 1.0.0.0 255.0.0.0")
        assert table(lab, "R3") == {"1.0.0.0/8": "O E2 [110/20]"}
        configure(lab, "R1", "interface Loopback0\nshutdown")
        assert (table(lab, "R2"), table(lab, "R3")) == ({}, {})
