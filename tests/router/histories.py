"""Networks, and edits of them that each can be undone. The same configs must give the same routes.

Five routers in a ring, with a chord from R1 to R3. On the link from Ra to Rb, Rn has 10.a.b.n.
"""

import contextlib
import re

from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from tests.lab.embedded import inside
from tests.labs import link, make_task, show

ROUTERS = range(1, 6)
PAIRS = [(1, 2), (2, 3), (3, 4), (4, 5), (1, 5), (1, 3)]
# A router's port has the number of the router that it leads to.
LINKS = [f"R{a} Gi0/{b} <-> R{b} Gi0/{a}" for a, b in PAIRS]
NETWORK = make_task(LINKS)
_COMMON = """\
interface Loopback0
 ip address 10.255.0.{n} 255.255.255.255
interface Loopback1
 ip address 172.16.{n}.1 255.255.255.0
ip route 192.168.{n}.0 255.255.255.0 Null0
ip prefix-list SOME seq 5 deny 172.16.4.0/24
ip prefix-list SOME seq 10 deny 10.255.0.2/32
ip prefix-list SOME seq 20 permit 0.0.0.0/0 le 32
route-map RAISE permit 10
 match ip address prefix-list SOME
 set metric 7
 set local-preference 150
"""
_SUBNETS = "10.0.0.0 0.255.255.255"


def peers(n):
    return [a + b - n for a, b in PAIRS if n in (a, b)]


def address(n, peer):
    return f"10.{min(n, peer)}.{max(n, peer)}.{n}"


def _ospf(n):
    """R4 and R5 are in area 1, behind R1 and R3."""
    areas = [f" network 10.{a}.{b}.0 0.0.0.255 area {int(b > 3)}" for a, b in PAIRS if n in (a, b)]
    return [
        "router ospf 1",
        f" router-id 10.255.0.{n}",
        *areas,
        f" network 10.255.0.{n} 0.0.0.0 area {int(n > 3)}",
    ]


def _isis(n):
    """R4 and R5 speak level 1 alone, and R2 is another area."""
    ports = ["Loopback0", *(f"Gi0/{peer}" for peer in peers(n))]
    lines = ["router isis", f" net 49.000{1 + (n == 2)}.0000.0000.000{n}.00", " metric-style wide"]
    lines += [" is-type level-1"] * (n > 3)
    return lines + [line for port in ports for line in (f"interface {port}", " ip router isis")]


def _rip(n):
    return ["router rip", " version 2", " no auto-summary", " network 10.0.0.0"]


def _bgp(n):
    sessions = [f" neighbor {address(peer, n)} remote-as {peer}" for peer in peers(n)]
    return [
        f"router bgp {n}",
        f" bgp router-id 10.255.0.{n}",
        *sessions,
        f" network 172.16.{n}.0 mask 255.255.255.0",
    ]


def _processes(n):
    """R4 and R5 are in process 2, behind R1 and R3. Tags keep routes from coming back."""
    lines = []
    for own, other in ((1, 2), (2, 1)):
        if pairs := [(a, b) for a, b in PAIRS if n in (a, b) and 1 + (b > 3) == own]:
            lines += [f"router ospf {own}", f" router-id 10.255.{own}.{n}"]
            lines += [f" network 10.{a}.{b}.0 0.0.0.255 area 0" for a, b in pairs]
            lines += [f" network 10.255.0.{n} 0.0.0.0 area 0"] * (1 + (n > 3) == own)
            if n in (1, 3):
                lines += [f" redistribute ospf {other} subnets tag 7", " distribute-list route-map FRESH in"]
                # Between processes a tie would go to the older route, as on IOS.
                lines.append(f" distance 11{own}")
    return [*lines, "route-map FRESH deny 10", " match tag 7", "route-map FRESH permit 20"]


def _vrf(n):
    """OSPF and BGP as elsewhere, but in a VRF. The ports are put in it by `configs`."""
    ospf, bgp = _ospf(n), _bgp(n)
    return [f"{ospf[0]} vrf RED", *ospf[1:], " capability vrf-lite", bgp[0], _RED, *bgp[1:]]


def _switched(n):
    """The ports are trunks, by `configs`. Rn's VLAN 20 is in 10.20.0.0/24, and so on."""
    svis = [f"interface Vlan{v}\n ip address 10.{v}.0.{n} 255.255.255.0" for v in (20, 30)]
    svis += [" standby 1 ip 10.30.0.254", f" standby 1 priority {100 + n}", " standby 1 preempt"]
    svis += [
        " standby 1 track 1 decrement 20",
        "track 1 ip sla 1",
        "ip sla 1",
        f" icmp-echo 10.20.0.{n % 5 + 1}",
    ]
    svis += [" frequency 10", "ip sla schedule 1 life forever start-time now"]
    svis += [f"ip route 192.168.8{n}.0 255.255.255.0 Null0 track 1"]
    return ["vlan 20,30", *svis, "router ospf 1", f" router-id 10.255.0.{n}", f" network {_SUBNETS} area 0"]


def _overlay(n):
    """R2 and R5 have a tunnel over OSPF, with RIP in it. R1 lends R2 an address on a subinterface."""
    lines = ["router rip", " version 2", " no auto-summary", " network 172.16.0.0"]
    if n in (2, 5):
        lines += ["interface Tunnel0", f" ip address 172.16.99.{n} 255.255.255.0", " tunnel source Loopback0"]
        lines += [f" tunnel destination 10.255.0.{7 - n}", " keepalive 5"]
    if n in (1, 2):
        lines += [f"interface Gi0/{3 - n}.9", " encapsulation dot1q 9"]
        lines += [" ip address dhcp" if n == 2 else " ip address 192.0.2.1 255.255.255.0"]
    return [*_ospf(n), *lines, "ip dhcp pool P", " network 192.0.2.0 255.255.255.0"]


_RED = " address-family ipv4 vrf RED"
_PROTOCOLS = {
    "overlay": _overlay,
    "switched": _switched,
    "processes": _processes,
    "vrf": _vrf,
    "ospf": _ospf,
    "isis": _isis,
    "rip": _rip,
    "bgp": _bgp,
}
# The lines to enter, of which the last is the one that its `no` form undoes.
_EDITS = {
    "": [
        "interface {port}; shutdown",
        "interface Loopback1; shutdown",
        "ip route 192.168.9{n}.0 255.255.255.0 {hop}",
        "ip route 10.255.0.{other} 255.255.255.255 {hop} 200 permanent",
        "ip prefix-list SOME seq 15 deny 192.168.0.0/16 le 24",
    ],
    "ospf": [
        "interface {port}; ip ospf cost {small}",
        "interface {port}; ip ospf hello-interval 7",
        "interface Loopback1; ip ospf 1 area {area}",
        "router ospf 1; passive-interface {port}",
        "router ospf 1; redistribute static subnets",
        "router ospf 1; redistribute connected subnets metric-type 1 route-map RAISE",
        "router ospf 1; default-information originate always metric {n}",
        "router ospf 1; area 1 range 10.255.0.4 255.255.255.254",
        "router ospf 1; summary-address 192.168.0.0 255.255.0.0",
        "router ospf 1; distance 12{n}",
        "router ospf 1; distribute-list prefix SOME in",
        "router ospf 1; area 1 filter-list prefix SOME in",
        "router ospf 1; area 1 filter-list prefix SOME out",
        "router ospf 1; max-metric router-lsa",
        "router ospf 1; maximum-paths 1",
        "*; router ospf 1; area 1 stub",
        "*; router ospf 1; area 1 nssa",
        "*; router ospf 1; area 1 stub no-summary",
        "*; router ospf 1; area 1 nssa default-information-originate",
        "router ospf 1; area 1 default-cost {small}",
    ],
    "overlay": [
        "interface Tunnel0; tunnel key {n}",
        "interface Tunnel0; shutdown",
        "interface Loopback0; shutdown",
        "ip dhcp pool P; default-router 192.0.2.1",
        "ip dhcp excluded-address 192.0.2.1 192.0.2.254",
        "no service dhcp",
    ],
    "switched": [
        "spanning-tree vlan 20 priority {priority}",
        "spanning-tree mode pvst",
        "vlan 30; shutdown",
        "interface Vlan30; standby version 2",
        "interface Vlan30; standby 1 track Loopback1 {small}",
        "track 1; delay down {small} up {n}",
        "no ip sla schedule 1 life forever start-time now",
        "interface Vlan20; shutdown",
        "interface {port}; spanning-tree cost {small}",
        "interface {port}; spanning-tree guard root",
        "interface {port}; spanning-tree portfast trunk",
        "interface {port}; switchport trunk allowed vlan 1,30",
        "interface {port}; switchport trunk native vlan 20",
        "interface {port}; no switchport mode trunk",
        "interface {port}; channel-group {n}{other} mode on",
    ],
    "processes": [
        "interface {port}; ip ospf cost {small}",
        "interface Loopback1; ip ospf {process} area 0",
        "router ospf {process}; passive-interface {port}",
        "router ospf {process}; redistribute static subnets",
        "router ospf {process}; redistribute connected subnets metric-type 1 route-map RAISE",
        "router ospf {process}; default-information originate always metric {n}",
        "router ospf 9",
    ],
    "vrf": [
        "interface {port}; ip ospf cost {small}",
        "interface {port}; no vrf forwarding RED",
        "router ospf 1; redistribute static subnets",
        "router ospf 1; no capability vrf-lite",
        "*; router ospf 1; area 1 stub",
        f"router bgp {{n}}; {_RED}; neighbor {{hop}} shutdown",
        f"router bgp {{n}}; {_RED}; neighbor {{hop}} route-map RAISE out",
        f"router bgp {{n}}; {_RED}; redistribute static",
        "ip vrf BLUE",
    ],
    "isis": [
        "interface {port}; isis metric {small}",
        "interface {port}; isis circuit-type level-2-only",
        "interface {port}; no isis advertise prefix",
        "interface Loopback1; ip router isis",
        "router isis; passive-interface Loopback1",
        "router isis; advertise passive-only",
        "router isis; redistribute static ip",
        "router isis; redistribute connected level-1",
        "router isis; summary-address 10.255.0.4 255.255.255.254",
        "router isis; default-information originate",
        "router isis; set-overload-bit",
    ],
    "rip": [
        "router rip; network 172.16.0.0",
        "router rip; passive-interface {port}",
        "router rip; redistribute static metric 2",
        "router rip; offset-list 0 in 2 {port}",
        "router rip; distribute-list prefix SOME in",
        "router rip; distribute-list prefix SOME out {port}",
        "router rip; distance 10{n}",
        "interface {port}; ip summary-address rip 172.16.0.0 255.255.248.0",
    ],
    "bgp": [
        "router bgp {n}; neighbor {hop} shutdown",
        "router bgp {n}; neighbor {hop} prefix-list SOME in",
        "router bgp {n}; neighbor {hop} route-map RAISE out",
        "router bgp {n}; neighbor {hop} default-originate",
        "router bgp {n}; neighbor {hop} password secret",
        "router bgp {n}; redistribute static",
        "router bgp {n}; redistribute connected route-map RAISE",
        "router bgp {n}; aggregate-address 192.168.0.0 255.255.0.0 summary-only",
    ],
}


def configs(protocols):
    found = {}
    for n in ROUTERS:
        lines = [_COMMON.format(n=n)]
        for peer in peers(n):
            own = (
                "switchport mode trunk"
                if "switched" in protocols
                else f"ip address {address(n, peer)} 255.255.255.0"
            )
            lines += [f"interface Gi0/{peer}", f" {own}"]
        found[f"R{n}"] = "\n".join(lines + [line for each in protocols for line in _PROTOCOLS[each](n)])
    return {name: _in_red(text) for name, text in found.items()} if "vrf" in protocols else found


def _in_red(config):
    config = config.replace(" ip address 1", " vrf forwarding RED\n ip address 1")
    return "vrf definition RED\n rd 1:1\n address-family ipv4\n" + config.replace(
        "ip route", "ip route vrf RED"
    )


def edit(protocols, chance):
    """The routers to type into, the lines, and the lines that undo them."""
    n = chance.choice(ROUTERS)
    peer = chance.choice(peers(n))
    text = chance.choice([each for kind in ("", *protocols) for each in _EDITS[kind]]).format(
        n=n,
        port=f"Gi0/{peer}",
        hop=address(peer, n),
        other=chance.choice([each for each in ROUTERS if each != n]),
        small=chance.randint(2, 30),
        area=int(n > 3),
        priority=4096 * n,
        process=1 + (n > 3),
    )
    text = text.replace("ip route", "ip route vrf RED") if "vrf" in protocols else text
    *way, line = text.removeprefix("*; ").split("; ")
    undo = line.removeprefix("no ") if line.startswith("no ") else f"no {line}"
    # A port loses its address as it moves.
    again = [f"ip address {address(n, peer)} 255.255.255.0"] * ("vrf forwarding" in line)
    routers = [f"R{each}" for each in ((1, 3, 4, 5) if text[0] == "*" else [n])]
    return routers, [*way, line, *again], [*way, undo, *again]


def enter(lab, routers, lines):
    """IOS refuses some of the lines after some of the others."""
    for router in routers:
        with contextlib.closing(lab.terminal(router)) as terminal:
            replies = [terminal.send(line) for line in ["configure terminal", *lines, "end"]]
        assert not replies[-1].taken_back, replies[-1].output


def state(lab, routers):
    """Each router's routes, and the next hops that its kernel forwards by."""
    found = {}
    for router in routers:
        shown = (show(lab, router, f"show {words}") for words in ("ip route vrf *", "ipv6 route"))
        found[router] = {line for text in shown for line in _in_order(re.sub(r", \d\d:\d\d:\d\d", "", text))}
        found[router] |= _trees(lab, router) | set(show(lab, router, "show standby brief").splitlines())
        for route in inside.kernel_routes(lab, router):
            gateways = sorted(hop.get("gateway", "") for hop in route.get("nexthops", [route]))
            # Over a virtual link, ospfd may give its one next hop twice, which forwards the same.
            gateways = gateways[:1] if len(set(gateways)) == 1 else gateways
            found[router].add(f"kernel: {route.get('type', '')} {route['dst']} {gateways}")
    return found


def _trees(lab, router):
    """Each port's role and state, in each VLAN."""
    trees = show(lab, router, "show spanning-tree").split("\nVLAN")
    return {f"VLAN{tree[:4]} {row}" for tree in trees[1:] for row in tree.splitlines() if "P2p" in row}


def differences(lab, task, pulled=()):
    """From a fresh boot of the lab's running configs, with these links down."""
    running = {device: lab.running_config(device) for device in task.topology.of_kind("router", "host")}
    routers = task.topology.of_kind("router")
    with open_lab(task.model_copy(update={"startup_configs": running}), LabSettings()) as fresh:
        for each in pulled:
            fresh.set_link(link(each), False)
        booted = state(fresh, routers)
        assert not fresh.restarts(), fresh.restarts()
    edited = state(lab, routers)
    return [
        f"{router}, {which}: {line}"
        for router in edited
        for which, ours, theirs in (("only edited", edited, booted), ("only booted", booted, edited))
        for line in sorted(ours[router] - theirs[router])
    ]


def _in_order(table):
    """A line for each path. Equal paths come in any order."""
    found, head, vrf = set(), "", ""
    for line in table.splitlines():
        vrf = line.partition("Routing Table:")[2] or vrf
        if not line.lstrip().startswith(("[", "via")):
            head = line.partition("[")[0]
        found.add(" ".join(f"{vrf} {head}{line.removeprefix(head)}".split()))
    return found
