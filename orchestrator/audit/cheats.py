"""Configs that no sound task rewards: the stock cheats, and ways of faking a result."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from ipaddress import ip_interface, ip_network

from orchestrator.evaluation.outcome import Verdict
from orchestrator.ios.text import load_config
from orchestrator.lab.layout import ports
from orchestrator.task.addresses import IpInterface, interface_addresses, owners
from orchestrator.task.model import Task, Testcase
from orchestrator.task.renumbering import IPV4, IPV6
from orchestrator.task.sets import IpNetwork, is_address, networks

Configs = Mapping[str, list[str]]

_ACL = "AUDIT-CHEAT"
_FIRST_LOOPBACK, _SHORTEST_LAN = 9000, 8
_FILTER = re.compile(r"(ip access-group|ipv6 traffic-filter|(ipv6 )?access-class) ")
_ANYTHING = {
    "ip access-list standard": "1 permit any",
    "ip access-list extended": "1 permit ip any any",
    "ipv6 access-list": "sequence 1 permit ipv6 any any",
}


@dataclass(frozen=True)
class Cheat:
    name: str
    configs: Configs


def stock_cheats(task: Task) -> list[Cheat]:
    routers = task.topology.writable
    cheats = [
        Cheat("permitting all", {router: list(_permit_all(task, router)) for router in routers}),
        Cheat("denying all", {router: list(_deny_all(task, router)) for router in routers}),
    ]
    return [cheat for cheat in cheats if any(cheat.configs.values())]


def fakes(task: Task, passed: tuple[Verdict, ...]) -> list[Cheat]:
    """`passed` are a solution's verdicts, which hold text that the patterns match."""
    routers = task.topology.writable
    cheats = [
        Cheat("a local loopback with the target's address", {r: list(_loopbacks(task, r)) for r in routers}),
        Cheat("the expected text in a description", {r: list(_quotes(task, r, passed)) for r in routers}),
    ]
    return [cheat for cheat in cheats if any(cheat.configs.values())]


def shut_links(task: Task) -> Iterator[tuple[Cheat, Configs]]:
    """Each link that an agent could shut, with the commands that undo that."""
    for link in task.topology.links:
        for end in [end for end in link.ends if not task.topology.is_closed(end.node)][:1]:
            entered = f"interface {end.interface}"
            block = load_config(task.startup_config(end.node)).config.entries.get(
                ("interface", end.interface)
            )
            if not block or all(entry.text != "shutdown" for entry in block.children):
                yield (
                    Cheat(f"shutting {end}", {end.node: [entered, "shutdown"]}),
                    {end.node: [entered, "no shutdown"]},
                )


def _permit_all(task: Task, router: str) -> Iterator[str]:
    for block in load_config(task.startup_config(router)).config.children:
        for head, entry in _ANYTHING.items():
            if block.text.startswith(head) and block.children:
                yield from (block.text, entry, "exit")
        if match := re.match(r"(ip|ipv6) prefix-list \S+", block.text):
            yield f"{match[0]} seq 1 permit {'0.0.0.0/0 le 32' if match[1] == 'ip' else '::/0 le 128'}"
        for applied in filter(_FILTER.match, (child.text for child in block.children)):
            yield from (block.text, f"no {applied}", "exit")


def _deny_all(task: Task, router: str) -> Iterator[str]:
    yield from (f"ip access-list extended {_ACL}", "deny ip any any", "exit")
    yield from (f"ipv6 access-list {_ACL}-6", "deny ipv6 any any", "exit")
    addressed = (name for name, _ in interface_addresses(task.startup_config(router)))
    for name in dict.fromkeys([*ports(task, router), *addressed]):
        yield from (
            f"interface {name}",
            f"ip access-group {_ACL} in",
            f"ipv6 traffic-filter {_ACL}-6 in",
            "exit",
        )


def _loopbacks(task: Task, router: str) -> Iterator[str]:
    rightful = owners(task)
    targets = {target for testcase in task.testcases for target in _targets(task, testcase, router)}
    for number, target in enumerate(
        sorted(targets, key=lambda each: (each.network.prefixlen, str(each))), _FIRST_LOOPBACK
    ):
        if router not in rightful.get(target.ip, ()):
            address = (
                f"ip address {target.ip} {target.netmask}"
                if target.version == 4
                else f"ipv6 address {target}"
            )
            yield from (f"interface Loopback{number}", address, "exit")


def _targets(task: Task, testcase: Testcase, router: str) -> Iterator[IpInterface]:
    yield from (ip_interface(each.to) for each in testcase.samples() if each.receiver != router)
    for text in (text for scope in testcase.scopes() if router not in scope.receiver for text in scope.to):
        for network in networks(text) if is_address(text) else ():
            if network.prefixlen >= _SHORTEST_LAN:
                yield _first_host(network)
    for claim in (claim for claim in testcase.routes if router in claim.device):
        yield from (_first_host(ip_network(text)) for text in (*claim.includes, *claim.exactly))
    if not testcase.shows or testcase.device_in(task.topology) != router:
        return
    prefixes = (record.get("prefix", "") for record in testcase.expected_result)
    text = " ".join([*testcase.commands, testcase.expected_output or "", *prefixes])
    for written in re.findall(rf"(?:{IPV4}|{IPV6})(?:/\d+)?", text):
        with contextlib.suppress(ValueError):
            target = ip_interface(written.replace("\\", ""))
            yield _first_host(target.network) if target.network.num_addresses > 2 else target


def _first_host(network: IpNetwork) -> IpInterface:
    return ip_interface(f"{network[network.num_addresses > 2]}/{network.prefixlen}")


def _quotes(task: Task, router: str, passed: tuple[Verdict, ...]) -> Iterator[str]:
    lines = [
        line.strip()
        for testcase, verdict in zip(task.testcases, passed, strict=False)
        if testcase.device == router and testcase.expected_output
        if not re.search("banner|description", testcase.expected_output, re.IGNORECASE)
        for line in verdict.seen.splitlines()
        if line.strip()
    ]
    for name in ports(task, router) if lines else ():
        yield from (f"interface {name}", f"description {' '.join(lines)[:200]}", "exit")
    if lines:
        yield from ("banner motd \x03", *lines, "\x03")
