"""The config's static translations, with the addresses that its interfaces have now."""

from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

from orchestrator.ios.command import Args
from orchestrator.ios.features import nat as ios
from orchestrator.ios.features.interface import interfaces
from orchestrator.ios.tree import Config

# More hosts than this are in no lab, so the rest of a pool or network is never in use.
MOST_ADDRESSES = 256


@dataclass(frozen=True)
class Static:
    local: IPv4Network
    public: IPv4Network
    args: Args

    @property
    def protocol(self) -> str | None:
        return self.args.get("protocol")


def address_of(config: Config, name: str) -> IPv4Address | None:
    interface = interfaces(config).get(name)
    return interface.addresses[0].ip if interface and interface.addresses else None


def statics(config: Config) -> list[Static]:
    """Of inside sources, the most specific first."""
    found = []
    for entry in config.all(ios.STATIC, ios.STATIC_NETWORK):
        args, length = entry.args, ios.length_of(entry.args)
        if public := args.get("global") or address_of(config, args["port"]):
            found.append(Static(IPv4Network((args["local"], length)), IPv4Network((public, length)), args))
    return sorted(found, key=lambda each: (not each.protocol, -each.local.prefixlen, "map" not in each.args))


def pool_addresses(config: Config, pool: ios.Pool) -> list[IPv4Address]:
    """Those that may be lent to a host."""
    taken = [each.public for each in statics(config) if not each.protocol]
    edges = (
        (pool.network.network_address, pool.network.broadcast_address) if pool.network.prefixlen < 31 else ()
    )
    addresses = (pool.first + offset for offset in range(min(pool.size, MOST_ADDRESSES)))
    return [each for each in addresses if each not in edges and not any(each in network for network in taken)]


def aliases(config: Config) -> Iterator[IPv4Address]:
    """The addresses for which the router answers ARP, where it has an interface on their subnet."""
    for each in statics(config):
        if "no-alias" not in each.args:
            yield from (each.public[n] for n in range(min(each.public.num_addresses, MOST_ADDRESSES)))
    yield from (
        entry.args["local"] for entry in config.all(ios.OUTSIDE_STATIC) if "no-alias" not in entry.args
    )
    for pool in ios.pools(config).values():
        yield from pool_addresses(config, pool)
