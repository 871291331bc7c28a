"""IOS's names for protocols, ports, ICMP messages and markings."""

from collections.abc import Mapping

from orchestrator.ios.values import Value, number


def _table(text: str) -> dict[str, int]:
    return {name: int(value) for name, value in (pair.split("=") for pair in text.split())}


def _messages(text: str) -> dict[str, tuple[int, ...]]:
    pairs = (pair.split("=") for pair in text.split())
    return {name: tuple(map(int, numbers.split("/"))) for name, numbers in pairs}


TCP, UDP = 6, 17
ICMP = {4: 1, 6: 58}
# By IP version. Of two names for one number, IOS prints the first.
PROTOCOLS = {
    4: _table(
        "icmp=1 igmp=2 ipinip=4 tcp=6 udp=17 gre=47 esp=50 ahp=51 eigrp=88 ospf=89 nos=94 pim=103 pcp=108"
    ),
    6: _table("tcp=6 udp=17 esp=50 ahp=51 icmp=58 pcp=108 sctp=132"),
}
PORTS = {
    TCP: _table(
        "echo=7 discard=9 daytime=13 chargen=19 ftp-data=20 ftp=21 telnet=23 smtp=25 time=37 whois=43 "
        "tacacs=49 domain=53 gopher=70 finger=79 www=80 hostname=101 pop2=109 pop3=110 sunrpc=111 ident=113 "
        "nntp=119 msrpc=135 bgp=179 irc=194 pim-auto-rp=496 exec=512 login=513 cmd=514 syslog=514 lpd=515 "
        "talk=517 uucp=540 klogin=543 kshell=544 drip=3949"
    ),
    UDP: _table(
        "echo=7 discard=9 time=37 nameserver=42 tacacs=49 domain=53 bootps=67 bootpc=68 tftp=69 sunrpc=111 "
        "ntp=123 netbios-ns=137 netbios-dgm=138 netbios-ss=139 snmp=161 snmptrap=162 xdmcp=177 dnsix=195 "
        "mobile-ip=434 pim-auto-rp=496 isakmp=500 biff=512 who=513 syslog=514 talk=517 rip=520 "
        "non500-isakmp=4500"
    ),
}
# A type, or a type and a code.
MESSAGES = {
    4: _messages(
        "echo-reply=0 unreachable=3 net-unreachable=3/0 host-unreachable=3/1 protocol-unreachable=3/2 "
        "port-unreachable=3/3 packet-too-big=3/4 source-route-failed=3/5 network-unknown=3/6 "
        "host-unknown=3/7 host-isolated=3/8 dod-net-prohibited=3/9 dod-host-prohibited=3/10 "
        "net-tos-unreachable=3/11 host-tos-unreachable=3/12 administratively-prohibited=3/13 "
        "host-precedence-unreachable=3/14 precedence-unreachable=3/15 source-quench=4 redirect=5 "
        "net-redirect=5/0 host-redirect=5/1 net-tos-redirect=5/2 host-tos-redirect=5/3 alternate-address=6 "
        "echo=8 router-advertisement=9 router-solicitation=10 time-exceeded=11 ttl-exceeded=11/0 "
        "reassembly-timeout=11/1 parameter-problem=12 general-parameter-problem=12/0 option-missing=12/1 "
        "no-room-for-option=12/2 timestamp-request=13 timestamp-reply=14 information-request=15 "
        "information-reply=16 mask-request=17 mask-reply=18 traceroute=30 conversion-error=31 "
        "mobile-redirect=32"
    ),
    6: _messages(
        "unreachable=1 destination-unreachable=1/3 no-route=1/0 no-admin=1/1 beyond-scope=1/2 "
        "port-unreachable=1/4 packet-too-big=2 time-exceeded=3 hop-limit=3/0 reassembly-timeout=3/1 "
        "parameter-problem=4 header=4/0 next-header=4/1 parameter-option=4/2 echo-request=128 "
        "echo-reply=129 mld-query=130 mld-report=131 mld-reduction=132 router-solicitation=133 "
        "router-advertisement=134 nd-ns=135 nd-na=136 redirect=137 router-renumbering=138"
    ),
}
TCP_FLAGS = _table("ack=16 fin=1 psh=8 rst=4 syn=2 urg=32")
DSCPS = {
    "default": 0,
    "ef": 46,
    **{f"cs{level}": 8 * level for level in range(1, 8)},
    **{f"af{level}{drop}": 8 * level + 2 * drop for level in range(1, 5) for drop in range(1, 4)},
}
PRECEDENCES = _table(
    "routine=0 priority=1 immediate=2 flash=3 flash-override=4 critical=5 internet=6 network=7"
)


def named(names: Mapping[str, int], high: int, *, prints_name: bool = True) -> Value:
    """A number that may be typed by its name."""
    plain = number(0, high)
    printed = {value: name for name, value in reversed(list(names.items())) if prints_name}
    return Value(
        plain.label,
        lambda text: names[text.lower()] if text.lower() in names else plain.parse(text),
        (*list(names)[:2], "5"),
        lambda value: printed.get(value, str(value)),
    )


VALUES = {
    "tcp_port": named(PORTS[TCP], 65535),
    "udp_port": named(PORTS[UDP], 65535),
    "dscp": named(DSCPS, 63),
    "precedence": named(PRECEDENCES, 7, prints_name=False),
    "precedence_name": named(PRECEDENCES, 7),
}
