import pytest
from ntc_templates.parse import parse_output

from orchestrator.evaluation.routes import parse_routes
from tests.support import shared

CLASSIC = """\
Codes: C - connected, S - static, R - RIP, M - mobile, B - BGP
       E1 - OSPF external type 1, E2 - OSPF external type 2

Gateway of last resort is 192.0.2.2 to network 0.0.0.0

     203.0.113.0/30 is subnetted, 1 subnets
S       203.0.113.0 [1/0] via 192.0.2.2
O E2 198.51.100.0/24 [110/20] via 192.0.2.2, 00:00:11, Serial0/0
                     [110/20] via 192.0.2.6, 1d02h, Serial0/1
     10.0.0.0/8 is variably subnetted, 2 subnets, 2 masks
O IA    10.100.100.128/25
           [110/65] via 192.0.2.2, 00:00:11, Serial0/0
C       10.1.1.0/24 is directly connected, FastEthernet0/0.10
O*E2 0.0.0.0/0 [110/1] via 192.0.2.2, 00:00:11, Serial0/0
"""
ENTRY = """\
Routing entry for 10.5.0.0/16
  Known via "ospf 1", distance 110, metric 20, type extern 2, forward metric 1
  Last update from 10.1.9.1 on GigabitEthernet0/1, 00:01:02 ago
  Routing Descriptor Blocks:
  * 10.1.9.1, from 1.1.1.1, 00:01:02 ago, via GigabitEthernet0/1
      Route metric is 20, traffic share count is 1
    10.1.8.1, from 1.1.1.1, 00:01:02 ago, via GigabitEthernet0/2
"""
IPV6 = """\
IPv6 Routing Table - default - 3 entries
Codes: C - Connected, L - Local, S - Static, U - Per-user Static route
OE2 ::/0 [110/1], tag 1
     via FE80::1, GigabitEthernet0/0
C   2001:DB8:1::/64 [0/0]
     via GigabitEthernet0/0, directly connected
S   2001:DB8:4::/64 [1/0]
     via 2001:DB8:1::2
"""


@pytest.mark.parametrize(
    ("output", "lines"),
    [
        (
            CLASSIC,
            [
                "S 203.0.113.0/30 [1/0] via 192.0.2.2",
                "O E2 198.51.100.0/24 [110/20] via 192.0.2.2",
                "O E2 198.51.100.0/24 [110/20] via 192.0.2.6",
                "O IA 10.100.100.128/25 [110/65] via 192.0.2.2",
                "C 10.1.1.0/24 is directly connected, FastEthernet0/0.10",
                "O E2 0.0.0.0/0 [110/1] via 192.0.2.2",
            ],
        ),
        (ENTRY, ["O E2 10.5.0.0/16 [110/20] via 10.1.9.1", "O E2 10.5.0.0/16 [110/20] via 10.1.8.1"]),
        (
            IPV6,
            [
                "O E2 ::/0 [110/1] via FE80::1",
                "C 2001:DB8:1::/64 is directly connected, GigabitEthernet0/0",
                "S 2001:DB8:4::/64 [1/0] via 2001:DB8:1::2",
            ],
        ),
        ("% Network not in table", []),
    ],
    ids=["classic", "entry", "ipv6", "none"],
)
def test_every_layout_has_one_normal_form(output, lines):
    assert list(map(str, parse_routes(output))) == lines


def test_tables_of_real_routers_read_as_another_parser_reads_them():
    captures = sorted(shared("real-ios/networks").glob("*/show/*/show_ip_route.txt"))
    assert len(captures) > 20
    for capture in captures:
        text = capture.read_text()
        theirs = [
            (
                f"{r['network']}/{r['prefix_length']}",
                r["protocol"],
                r["type"],
                r["nexthop_ip"].removeprefix("0.0.0.0"),
                r["nexthop_if"],
            )
            for r in parse_output("cisco_ios", "show ip route", text)
        ]
        ours = [(r.prefix, r.code, r.type, r.next_hop or "", r.interface or "") for r in parse_routes(text)]
        assert ours == theirs, capture
