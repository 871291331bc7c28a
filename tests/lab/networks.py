"""Rings of routers with default timers, for tests and benchmarks.

Router n has the loopback 10.255.0.n, and its Gi0/0 leads to the next router's Gi0/1 on 10.0.n.0/24.
"""


def ring(size, protocol):
    links = [f"R{n} Gi0/0 <-> R{n % size + 1} Gi0/1" for n in range(1, size + 1)]
    return links, {f"R{n}": _config(n, size, protocol) for n in range(1, size + 1)}


def _config(n, size, protocol):
    after, before = n % size + 1, (n - 2) % size + 1
    addresses = {
        "Loopback0": f"10.255.0.{n} 255.255.255.255",
        "Gi0/0": f"10.0.{n}.1 255.255.255.0",
        "Gi0/1": f"10.0.{before}.2 255.255.255.0",
    }
    lines = [f"hostname R{n}"]
    for interface, address in addresses.items():
        lines += [f"interface {interface}", f" ip address {address}"]
        lines += [" ip router isis"] * (protocol == "isis")
    ospf = ["router ospf 1", " network 10.0.0.0 0.255.255.255 area 0"]
    lines += {
        "static": [f"ip route 10.255.0.0 255.255.255.0 10.0.{n}.2"],
        "ospf": ospf,
        "rip": ["router rip", " version 2", " no auto-summary", " network 10.0.0.0"],
        "isis": ["router isis", f" net 49.0001.0000.0000.{n:04}.00"],
        "ebgp": [
            f"router bgp {n}",
            f" neighbor 10.0.{n}.2 remote-as {after}",
            f" neighbor 10.0.{before}.1 remote-as {before}",
            f" network 10.255.0.{n} mask 255.255.255.255",
        ],
        "ibgp": [
            *ospf,
            "interface Loopback1",
            f" ip address 172.16.{n}.1 255.255.255.0",
            "router bgp 1",
            *(f" neighbor 10.255.0.{peer} remote-as 1" for peer in (after, before)),
            *(f" neighbor 10.255.0.{peer} update-source Loopback0" for peer in (after, before)),
            f" network 172.16.{n}.0 mask 255.255.255.0",
        ],
    }[protocol]
    return "\n".join(lines)
