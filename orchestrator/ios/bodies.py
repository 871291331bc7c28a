"""Which lines may belong to a block that was refused, where no indentation says so."""

from orchestrator.ios.command import EXEC, Unsupported
from orchestrator.ios.grammar import grammar
from orchestrator.ios.parser import NoMatch, parse

# How the lines start that only such blocks have, by feature.
_STARTS = (
    "eigrp, network, neighbor, variance, metric, af-interface, topology, address-family, auto-summary, "
    "redistribute, passive-interface, distance, distribute-list, offset-list, timers, summary-address, "
    "summary-metric, traffic-share, default-metric, default-information, hello-interval, hold-time, "
    "authentication, split-horizon, next-hop-self, bandwidth-percent, maximum-paths, exit-af-interface, "
    "exit-af-topology, exit-address-family, poison-reverse, port, bgp, area",
    "rd, route-target, import, export, vpn, maximum, protocol, member, next-address, exclude-address, index, "
    "encapsulation, interworking, locator-set, database-mapping, eid-table, ipv4, ipv6 itr, ipv6 etr",
    "encryption, hash, group, lifetime, mode, set, match, proposal, integrity, prf, peer, address, identity, "
    "pre-shared-key, keyring, key, dpd, reverse-route, pool, acl, pki, local-address, virtual-template",
    "service-policy, class, inspect, pass, drop, log, pattern, audit-trail, alert, max-incomplete, sessions, "
    "name, state, remote-span, private-vlan, map, default, police",
    "default-router, dns-server, domain-name, lease, option, host, hardware-address, client-identifier, "
    "client-name, netbios-name-server, netbios-node-type, bootfile, next-server, prefix-delegation, relay",
    "icmp-echo, icmp-jitter, udp-echo, udp-jitter, tcp-connect, path-echo, path-jitter, http, dns, dhcp, "
    "ftp, frequency, timeout, threshold, tag, tos, owner, vrf, request-data-size, history, type, delay, "
    "object, default-state, interval, echo, dampening, periodic, absolute",
    "event, action, trigger, cli, policy-list, frame-relay, framing, linecode, channel-group, pri-group, "
    "clock, cablelength, accept-dialin, l2tp, local, master, border, source-interface, commands, secret",
    "tcp, udp, tcp-udp, icmp, range, group-object, security-group, priority, preempt, track, vrrpv2, pvc, "
    "dsl, atm, async, isdn, service-module, ip address, ipv6 address, ip mtu, ip nat, qos, ssid",
)
_HEADS = [head.split() for feature in _STARTS for head in feature.split(",")]


def may_belong(line: str) -> bool:
    """Whether it is a line of some mode that we have, or starts like one of a mode that we lack."""
    words = line.lower().split()
    negated = len(words) > 1 and words[0] in ("no", "default")
    words = words[negated:]
    if any(len(words) >= len(head) and all(map(_abbreviates, words, head)) for head in _HEADS):
        return True
    return any(_parses(mode, " ".join(words), negated) for mode in grammar().modes if mode != EXEC)


def _parses(mode: str, line: str, negated: bool) -> bool:
    try:
        parse(mode, line, negated=negated)
    except NoMatch:
        return False
    except Unsupported:
        pass
    return True


def _abbreviates(word: str, whole: str) -> bool:
    return word == whole or (len(word) > 2 and whole.startswith(word))
