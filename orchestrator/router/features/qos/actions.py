"""Compiles a policy to chains that count, mark and police each class, and name its queue."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from orchestrator.ios.command import Args
from orchestrator.ios.features.qos.classes import DEFAULT
from orchestrator.ios.features.qos.plan import Bucket, Class, Policer, Policy
from orchestrator.router.features.qos.classify import belongs
from orchestrator.router.features.qos.queues import FLOW_QUEUES, Queue
from orchestrator.router.kernel.marks import QOS_GROUP
from orchestrator.router.kernel.ruleset import FAMILY, IP, MATCHED, Key, Ruleset

if TYPE_CHECKING:
    from orchestrator.router.instance import Router

# The lab's clock leaps and the kernel's does not, so routing protocols talk far faster than any rate that
# suits them on a real network. They are marked CS6, which tells them from a probe of the same port.
_ROUTING = [
    f"{ip} dscp cs6 {protocol}"
    for ip in IP.values()
    for protocol in (
        "meta l4proto { 89, 112 }",
        "tcp dport 179",
        "tcp sport 179",
        "udp dport 520",
        "udp dport 1985",
    )
]
_NEIGHBOUR_DISCOVERY = "icmpv6 type 133-136"
# An excess bucket fills only with what the committed one spills, which nftables cannot express.
_EXCESS_REFILL = 100
_LEAST_BUCKET, _FULL_SIZE = 1000, 1500


def spare_routing(verdict: str) -> list[str]:
    return [f"{condition} {verdict}" for condition in (*_ROUTING, _NEIGHBOUR_DISCOVERY)]


class Compiler:
    def __init__(self, rules: Ruleset, router: Router, queues: Mapping[Key, Queue]) -> None:
        self._rules, self._router, self._queues = rules, router, queues

    def policy(self, policy: Policy, key: Key) -> str:
        """The name of its chain. A class is counted under `key`, the policy's name and its own."""
        lines = []
        for each in policy.classes:
            own = (*key, policy.name, each.name)
            if each.name == DEFAULT:
                lines.append(f"goto {self._class(each, own)}")
            else:
                lines.append(belongs(self._rules, self._router, each.name, own))
                lines.append(f"{MATCHED} goto {self._class(each, own)}")
        return self._rules.chain(lines)

    def _class(self, each: Class, key: Key) -> str:
        lines = [self._rules.counted(key)]
        if "drop" in each.lines:
            return self._rules.chain([*lines, "drop"])
        if queue := self._queues.get(key):
            lines += _enqueue(queue)
        if each.child:
            lines.append(f"jump {self.policy(each.child, key)}")
        for mark in each.marks:
            only = FAMILY[4] if "ip" in mark.args else ""
            lines.append(self._rules.counted((*key, mark.text), only, self._action(mark.args)))
        if each.policer:
            lines.append(f"jump {self._policer(each.policer, key)}")
        return self._rules.chain(lines)

    def _action(self, args: Args) -> str:
        if "group" in args:
            return QOS_GROUP.set(args["group"])
        if "dscp" in args:
            return self._rules.remark(args["dscp"])
        if "precedence" in args:
            return self._rules.remark(8 * args["precedence"])
        return "drop" if "drop" in args else ""

    def _policer(self, policer: Policer, key: Key) -> str:
        rules, committed = self._rules, policer.committed
        to = {
            colour: f"goto {rules.chain([rules.counted((*key, colour), '', self._action(action.args))])}"
            for colour, action in policer.actions.items()
        }
        lines, exceed = spare_routing(to["conform"]), to["exceed"]
        if policer.peak:
            lines += _over(policer, policer.peak, to["violate"])
        elif "violate" in to:
            excess = Bucket(max(committed.rate // _EXCESS_REFILL, 8), policer.excess_burst)
            exceed = f"goto {rules.chain([*_over(policer, excess, to['violate']), exceed])}"
        return rules.chain([*lines, *_over(policer, committed, exceed), to["conform"]])


def _over(policer: Policer, bucket: Bucket, verdict: str) -> list[str]:
    if policer.by_packet:
        return [f"limit rate over {bucket.rate}/second burst {bucket.burst} packets {verdict}"]
    # The kernel's bucket holds a second's bytes more than it is told.
    rate = bucket.rate // 8
    burst = f" burst {bucket.burst - rate} bytes" if bucket.burst > rate else ""
    # So a packet that IOS's could never hold needs a rule of its own.
    too_large = [f"meta length > {max(bucket.burst, _LEAST_BUCKET)} {verdict}"] * (bucket.burst < _FULL_SIZE)
    return [*too_large, f"limit rate over {rate} bytes/second{burst} {verdict}"]


def _enqueue(queue: Queue) -> list[str]:
    """HTB takes a packet's priority for the number of its class."""
    if not queue.fair:
        return [f"meta priority set 1:{queue.number:x}"]
    first = 1 << 16 | queue.number + 1
    return [
        f"{only} meta priority set jhash {ip} saddr . {ip} daddr{ports} "
        f"mod {FLOW_QUEUES} seed 1 offset {first}"
        for ip in IP.values()
        for only, ports in (("", ""), ("meta l4proto { 6, 17 }", " . th sport . th dport"))
    ]
