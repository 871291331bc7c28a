"""Compiles an access list to a chain that answers whether it permits a packet."""

from dataclasses import replace
from ipaddress import collapse_addresses

from orchestrator.ios.features.acl import groups
from orchestrator.ios.features.acl.lists import REFLEXIVE_TIMEOUT, AccessList, access_list
from orchestrator.ios.features.acl.rule import Rule, Service, Wildcard
from orchestrator.ios.tree import Config
from orchestrator.router.features.acl.reflexive import WHOLE, awaited, reflecting
from orchestrator.router.kernel.ruleset import FAMILY, IP, Key, Ruleset, within

COUNTER = "access list"
_LATER_FRAGMENT = {4: "ip frag-off & 0x1fff != 0", 6: "frag frag-off != 0"}
_NEIGHBOUR_DISCOVERY = "icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert }"


def counter_key(acl: AccessList, rule: Rule) -> Key:
    return (COUNTER, acl.version, acl.name, rule.text)


def is_defined(config: Config, name: str, version: int = 4) -> bool:
    acl = access_list(config, name, version)
    return bool(acl and acl.rules)


def permits(rules: Ruleset, config: Config, name: str, version: int = 4, *, filtering: bool = False) -> str:
    """A question. A list that is not defined permits every packet of its IP version."""
    acl = access_list(config, name, version)
    if not acl or not acl.rules:
        return rules.any_of([FAMILY[version]])
    whole: list[str] = []
    later: list[str] = []
    for rule in acl.rules:
        key, verdict = counter_key(acl, rule), rules.yes if rule.permit else "return"
        if filtering and rule.evaluates:
            whole += [rules.counted(key, each, verdict) for each in awaited(rules, rule.evaluates, *WHOLE)]
            later += [rules.counted(key, each, verdict) for each in awaited(rules, rule.evaluates, "hosts")]
        if filtering and rule.reflects:
            seconds = rule.timeout or config.value(REFLEXIVE_TIMEOUT, "seconds", 300)
            verdict = reflecting(rules, rule.reflects, seconds)
        network = _network_conditions(rules, config, rule, version)
        for chain, services in zip((whole, later), _services(config, rule), strict=True):
            transports = (each for service in services for each in service_conditions(service))
            chain += [rules.counted(key, " ".join([*network, each]), verdict) for each in transports]
    head = [f"{FAMILY[6 if version == 4 else 4]} return"]
    if later != whole:
        head.append(f"{_LATER_FRAGMENT[version]} goto {rules.chain(later)}")
    implicit = [f"{_NEIGHBOUR_DISCOVERY} {rules.yes}"] if filtering and version == 6 else []
    return rules.question([*head, *whole, *implicit])


def _services(config: Config, rule: Rule) -> tuple[list[Service], list[Service]]:
    """What an entry tests in a packet that has its transport header, and in a later fragment."""
    if rule.ttl == ():
        return [], []
    services = groups.services(config, rule.service) if isinstance(rule.service, str) else [rule.service]
    # IOS lets a later fragment pass a permit that tests ports, and skips such a deny.
    later = [Service(each.protocol) for each in services if rule.permit or each == Service(each.protocol)]
    return [] if rule.fragments else services, later


def _network_conditions(rules: Ruleset, config: Config, rule: Rule, version: int) -> list[str]:
    ip, found = IP[version], []
    for field, end in ((f"{ip} saddr", rule.source), (f"{ip} daddr", rule.destination)):
        if isinstance(end, str):
            members = [str(network) for network in collapse_addresses(groups.networks(config, end))]
            found.append(f"{field} {rules.addresses(members)}")
        elif not end.is_any:
            found.append(_address_condition(field, end))
    if rule.dscp is not None:
        found.append(f"{ip} dscp {rule.dscp}")
    if rule.precedence is not None:
        found.append(within(f"{ip} dscp", [dscps_of(rule.precedence)]))
    if rule.ttl:
        found.append(within("ip ttl", rule.ttl))
    return found


def _address_condition(field: str, end: Wildcard) -> str:
    if not int(end.wildcard):
        return f"{field} {end.address}"
    mask = type(end.address)(int(end.wildcard) ^ ((1 << end.address.max_prefixlen) - 1))
    return f"{field} & {mask} == {end.address}"


def dscps_of(precedence: int) -> tuple[int, int]:
    return 8 * precedence, 8 * precedence + 7


def service_conditions(service: Service) -> list[str]:
    """Alternatives, of which a packet must meet one."""
    if () in (service.source_ports, service.ports):
        return []
    if service.flags:
        plain = service_conditions(replace(service, flags=()))[0]
        return [f"{plain} @th,104,8 & {mask:#x} == {value:#x}" for mask, value in service.flags]
    found = [f"meta l4proto {service.protocol}"] if service.protocol else []
    found += [within("th sport", service.source_ports)] if service.source_ports else []
    found += [within("th dport", service.ports)] if service.ports else []
    found += [f"@th,{8 * index},8 {value}" for index, value in enumerate(service.message)]
    return [" ".join(found)]
