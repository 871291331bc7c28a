"""Access lists as filters of routes. Only addresses count; an entry with an object group matches no route."""

from orchestrator.ios.features.acl.lists import access_list
from orchestrator.ios.features.acl.rule import Wildcard
from orchestrator.ios.features.policy.prefix_list import PrefixRule, permits
from orchestrator.ios.tree import Config
from orchestrator.router.rib import Network


def address_rules(config: Config, name: str) -> list[str]:
    """An IPv4 list in FRR's words: the source matches a route's address, the destination its mask."""
    found = access_list(config, name)
    if not found or not found.rules:
        return []
    return [
        f"{'permit' if rule.permit else 'deny'} ip {_words(rule.source)} {_words(rule.destination)}"
        for rule in found.rules
        if isinstance(rule.source, Wildcard) and isinstance(rule.destination, Wildcard)
    ] or ["deny any"]


def source_rules(config: Config, name: str) -> list[PrefixRule]:
    """An IPv6 list's entries: each matches the routes within its source."""
    found = access_list(config, name, 6)
    return [
        PrefixRule(rule.permit, prefix, le=None if prefix.prefixlen == 128 else 128)
        for rule in (found.rules if found else ())
        if isinstance(rule.source, Wildcard) and (prefix := rule.source.network)
    ]


def acl_permits(config: Config, name: str, prefix: Network) -> bool:
    if prefix.version == 6:
        return permits(source_rules(config, name), prefix)
    found = access_list(config, name)
    for rule in found.rules if found else ():
        ends = ((rule.source, prefix.network_address), (rule.destination, prefix.netmask))
        if all(isinstance(end, Wildcard) and address in end for end, address in ends):
            return rule.permit
    return not (found and found.rules)


def _words(end: Wildcard) -> str:
    return f"{end.address} {end.wildcard}"
