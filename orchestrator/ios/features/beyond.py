"""Real IOS that the open router does not emulate. It is refused by name, never taken for a mistake."""

from typing import NamedTuple

from orchestrator.ios.command import EXEC, GLOBAL, OPAQUE, Command, unsupported
from orchestrator.ios.features.interface import IFACE


class _Lacking(NamedTuple):
    """A feature, and the comma-separated heads of its commands. All are off by default."""

    name: str
    blocks: str = ""
    lines: str = ""
    interface: str = ""
    vlan: str = ""
    show: str = ""
    actions: str = ""


_LACKING = [
    _Lacking(
        "EIGRP",
        blocks="router eigrp, ipv6 router eigrp",
        interface="ip (hello-interval | hold-time | bandwidth-percent | authentication), "
        "ip (summary-address | split-horizon | next-hop-self) eigrp, "
        "ipv6 (eigrp | hello-interval | hold-time | summary-address | authentication)",
        show="(ip | ipv6) eigrp, eigrp",
        actions="clear (ip | ipv6) eigrp, clear eigrp",
    ),
    _Lacking("LISP, ODR and mobile IP", blocks="router (lisp | odr | mobile)", show="lisp, ip lisp"),
    _Lacking("GLBP", interface="glbp", show="glbp"),
    _Lacking(
        "MPLS",
        blocks="pseudowire-class, l2vpn, ip explicit-path",
        lines="mpls, tag-switching, segment-routing",
        interface="mpls, tag-switching, xconnect, ip rsvp",
        show="mpls, ip rsvp",
    ),
    _Lacking("DMVPN", interface="ip nhrp, ipv6 nhrp", show="dmvpn, ip nhrp, tunnel"),
    _Lacking(
        "IPsec",
        blocks="crypto (isakmp | ikev2 | ipsec | map | keyring | dynamic-map | gdoi)",
        interface="crypto (map | ipsec)",
        show="crypto",
        actions="clear crypto",
    ),
    _Lacking(
        "Multicast",
        lines="ip (multicast-routing | multicast | pim | igmp | msdp | mroute), "
        "ipv6 (multicast-routing | pim | mld)",
        interface="ip (pim | igmp | multicast), ipv6 (pim | mld)",
        show="ip (pim | igmp | mroute | msdp | rpf)",
    ),
    _Lacking(
        "Stateful firewalls",
        blocks="zone security, zone-pair, parameter-map",
        lines="ip (inspect | ips | port-map), ipv6 inspect, ip tcp intercept",
        interface="zone-member, ip (inspect | ips) <name:word> (in | out)",
        show="zone, zone-pair, ip inspect",
    ),
    _Lacking(
        "VTP, MST, private VLANs and VLAN maps",
        blocks="spanning-tree mst configuration, vlan (access-map | configuration | database)",
        lines="vtp (mode (client | server) | pruning | primary), spanning-tree mst, "
        "vlan (filter | dot1q | group | access-log)",
        interface="spanning-tree mst, switchport (private-vlan | trunk pruning | vlan), private-vlan",
        vlan="private-vlan, remote-span, mtu, media, said, tb-vlan1, tb-vlan2, are, ste, ring, stp, parent",
        show="vtp, spanning-tree mst",
    ),
    _Lacking(
        "Port security, 802.1X and storm control",
        lines="dot1x, authentication (mac-move | critical | logging), "
        "ip arp inspection, (mac address-table | mac-address-table)",
        interface="switchport (port-security | protected | block), storm-control, dot1x, authentication, "
        "mab, ip verify source, ip arp inspection",
        show="port-security, dot1x, storm-control",
    ),
    _Lacking(
        "Bridge groups, mirroring, a switch's QoS and its rarer options",
        blocks="bridge-domain",
        lines="bridge, mls, qos, monitor session, auto qos, vlan (accounting | ifdescr), port-channel auto, "
        "spanning-tree (bridge | portfast network)",
        interface="bridge-group, service instance, mls, auto qos, srr-queue, priority-queue, port-channel, "
        "lacp (max-bundle | min-bundle | fast-switchover), pagp, channel-group auto, "
        "spanning-tree stack-port, "
        "switchport (host | backup | autostate | priority | capture | device-tracking | voice detect)",
        show="vlan, vlans, spanning-tree, mac, etherchannel, lacp, pagp, switch, monitor, dtp, "
        "interfaces [<name:interface>] etherchannel",
    ),
    _Lacking(
        "DHCP for IPv6, snooping and relay options",
        blocks="ipv6 dhcp pool, ip dhcp class",
        lines="ip dhcp (snooping | relay | ping | database | smart-relay | conflict resolution), "
        "ip dhcp (bootp | limit | binding), ip dhcp-client",
        interface="ip dhcp (client | relay | snooping | limit), ipv6 dhcp (server | client | relay)",
        show="(ip | ipv6) dhcp",
    ),
    _Lacking("BFD", blocks="bfd-template", lines="bfd", interface="bfd", show="bfd"),
    _Lacking("Time ranges", blocks="time-range", show="time-range"),
    _Lacking("Event scripts", blocks="event manager, kron", show="event", actions="tclsh"),
    _Lacking(
        "Frame Relay, dialers and the options of PPP",
        blocks="map-class, controller, bba-group, vpdn-group",
        lines="frame-relay, dialer-list, vpdn",
        interface="encapsulation (frame-relay | isl), ppp, pppoe, pppoe-client, frame-relay, dialer, "
        "peer, compress",
        show="frame-relay, ppp",
    ),
    _Lacking("Unnumbered interfaces for IPv6", interface="ipv6 unnumbered"),
    _Lacking(
        "Static ARP entries and hardware addresses", lines="arp, ipv6 neighbor", interface="mac-address"
    ),
    _Lacking("A MAC access list", blocks="mac access-list", interface="mac (access-group | packet-classify)"),
    _Lacking("Directed broadcasts", interface="ip directed-broadcast"),
    _Lacking("Source routing and IP options", lines="(ip | ipv6) source-route, ip options"),
    _Lacking("MSS clamping and a separate IPv6 MTU", interface="(ip | ipv6) tcp adjust-mss, ipv6 mtu"),
    _Lacking(
        "Other ways of sharing load", lines="ip cef load-sharing", interface="ip load-sharing per-packet"
    ),
    _Lacking(
        "Default networks and backup interfaces", lines="ip default-network", interface="backup, dampening"
    ),
    _Lacking("WCCP and performance routing", blocks="domain, pfr, oer", lines="ip wccp"),
    _Lacking(
        "Privilege levels, views and login blocking",
        blocks="parser view",
        lines="privilege, login (block-for | quiet-mode | delay)",
    ),
    _Lacking("Reloading and debugging", actions="reload, debug", show="debugging"),
    _Lacking(
        "Some summaries and lookups",
        show="protocols, interfaces summary, cef, ip cef exact-route, ip route tag, ip aliases, login, "
        "control-plane, isis rib, ip ospf statistics, standby, track, ip sla",
    ),
    _Lacking("The SSH client", actions="ssh"),
    _Lacking(
        "The state of hardware and of services that do not run",
        show="logging, ntp, snmp, aaa, tacacs, radius, processes, memory, inventory, environment, "
        "controllers, "
        "platform, license, redundancy, diag, buffers, tech-support, history, sessions, tcp, adjacency, "
        "ip (traffic | sockets | cache | flow | http | nbar), flow, boot, bootvar, terminal",
    ),
]


def _commands(feature: _Lacking) -> list[Command]:
    def heads(text: str, prefix: str = "") -> list[str]:
        return [prefix + head.strip() for head in text.split(",") if head]

    return [
        *unsupported(GLOBAL, heads(feature.blocks), feature.name, enters=OPAQUE, harmless_no=True),
        *unsupported(GLOBAL, heads(feature.lines), feature.name, harmless_no=True),
        *unsupported(IFACE, heads(feature.interface), feature.name, harmless_no=True),
        *unsupported("vlan", heads(feature.vlan), feature.name, harmless_no=True),
        *unsupported(EXEC, heads(feature.show, "show "), feature.name, read_only=True),
        *unsupported(EXEC, heads(feature.actions), feature.name),
    ]


COMMANDS = [command for feature in _LACKING for command in _commands(feature)]
