"""Lays an output policy out as a tree of HTB classes."""

from dataclasses import dataclass

from orchestrator.ios.features.qos.plan import Class, Policy
from orchestrator.router.kernel.ruleset import Key

FLOW_QUEUES = 64
PACKETS = 64  # IOS's default length of a queue
_FRAME = 1514
_LEAST_RATE = 200
# HTB lends what is spare to the lowest of these first. A priority class that has a rate keeps to it
# whenever another class has packets waiting, so it comes last.
_ORDINARY, _LAST = 3, 7
# Seconds of traffic. A short queue has drained before the next probe is sent.
_BURST, _QUEUE, _PRIORITY_BURST, _PRIORITY_QUEUE = 0.025, 0.1, 0.2, 0.02
# A class's turn at borrowing is at most this many frames, so that shares are right within a second.
_LONGEST_TURN = 20


@dataclass(frozen=True)
class Queue:
    number: int
    # Its flows have the next FLOW_QUEUES numbers.
    fair: bool = False


@dataclass(frozen=True)
class _Share:
    rate: int
    ceiling: int
    order: int = _ORDINARY
    quantum: int = _FRAME
    burst: int = 0


class Tree:
    def __init__(self, device: str, policy: Policy, key: Key, line_rate: int) -> None:
        self.device = device
        self._last = 0
        # What no rule assigns to a class, such as ARP, passes the queues by.
        self.commands = [f"qdisc add dev {device} root handle 1: htb default 0"]
        # By the key of each class, and the keys of those that share their policy's default queue.
        self.queues: dict[Key, Queue] = {}
        self.guests: set[Key] = set()
        divides = any(each.lines.keys() & {"bandwidth", "priority", "fair-queue"} for each in policy.classes)
        rate = policy.capacity if divides else max(line_rate, policy.capacity)
        self._divide(policy, key, self._add(0, _Share(rate, rate)), rate, rate)

    def _divide(self, policy: Policy, key: Key, parent: int, rate: int, ceiling: int) -> None:
        default = policy.classes[-1]
        queued = [each for each in policy.classes if each.queues or each is default]
        for each, share in zip(queued, _shares(queued, rate, ceiling), strict=True):
            own, number = (*key, policy.name, each.name), self._add(parent, share)
            if each.child and each.child.queues:
                self._divide(each.child, own, number, min(each.child.capacity, share.ceiling), share.ceiling)
            elif "fair-queue" in each.lines:
                self.queues[own] = Queue(number, fair=True)
                for _ in range(FLOW_QUEUES):
                    flow = _Share(share.rate // FLOW_QUEUES, share.ceiling)
                    self._leaf(self._add(number, flow), each, share)
            else:
                self.queues[own] = Queue(number)
                self._leaf(number, each, share)
        shared = self._default_queue(policy, key)
        for each in policy.classes:
            if each not in queued:
                self.queues[*key, policy.name, each.name] = shared
                self.guests.add((*key, policy.name, each.name))

    def _default_queue(self, policy: Policy, key: Key) -> Queue:
        default = policy.classes[-1]
        own = (*key, policy.name, default.name)
        return (
            self._default_queue(default.child, own)
            if default.child and default.child.queues
            else self.queues[own]
        )

    def _add(self, parent: int, share: _Share) -> int:
        self._last += 1
        rate, ceiling = max(share.rate, _LEAST_RATE), max(share.ceiling, _LEAST_RATE)
        burst = min(max(share.burst, _size(rate, _BURST)), max(_size(rate, 60), _FRAME))
        self.commands.append(
            f"class add dev {self.device} parent 1:{parent:x} classid 1:{self._last:x} htb rate {rate}bit "
            f"ceil {ceiling}bit burst {burst} cburst {max(burst, _size(ceiling, _BURST))} prio {share.order} "
            f"quantum {share.quantum}"
        )
        return self._last

    def _leaf(self, number: int, each: Class, share: _Share) -> None:
        self.commands.append(f"qdisc add dev {self.device} parent 1:{number:x} {_fifo(each, share)}")


def _size(rate: int, seconds: float) -> int:
    return min(max(int(rate * seconds / 8), _FRAME), 1 << 30)


def _fifo(each: Class, share: _Share) -> str:
    if args := each.lines.get("queue-limit"):
        limit, unit = args["limit"], args.get("unit", "packets")
        if unit == "packets":
            return f"pfifo limit {limit}"
        return f"bfifo limit {_size(share.rate, limit / 1000) if unit == 'ms' else limit}"
    size = _size(share.rate, _PRIORITY_QUEUE if share.order == _LAST else _QUEUE)
    return f"bfifo limit {min(max(size, 4 * _FRAME), PACKETS * _FRAME)}"


def _priority_rate(each: Class) -> int | None:
    """None for a class that may take the whole link."""
    policer = each.policer
    return each.reserved or (policer.committed.rate if policer and not policer.by_packet else None)


def _weights(classes: list[Class]) -> dict[str, float]:
    """How the classes that have no rate of their own divide what the others leave."""
    lines = {each.name: each.lines.get("bandwidth", {}) for each in classes}
    given = {name: args["share"] for name, args in lines.items() if "share" in args}
    rest = max(100 - sum(given.values()), 1) / max(len(lines) - len(given), 1) if given else 1
    return {name: given.get(name) or args.get("weight", rest) for name, args in lines.items()}


def _shares(classes: list[Class], rate: int, ceiling: int) -> list[_Share]:
    urgent = {each.name: _priority_rate(each) for each in classes if "priority" in each.lines}
    rates = {each.name: min(urgent.get(each.name) or each.reserved or 0, rate) for each in classes}
    weights = _weights([each for each in classes if each.name not in urgent and not each.reserved])
    left = max(rate - sum(rates.values()), 0)
    parts = {name: max(left, rate / 100) * weight / sum(weights.values()) for name, weight in weights.items()}
    # Beside a class that may take everything, the rest can only borrow.
    if None not in urgent.values():
        rates |= {name: int(left * weight / sum(weights.values())) for name, weight in weights.items()}
    parts |= {each.name: each.reserved for each in classes if each.reserved and each.name not in urgent}
    unit = max(min(parts.values(), default=1), max(parts.values(), default=1) / _LONGEST_TURN)

    def share(each: Class) -> _Share:
        top = min(each.shape or ceiling, ceiling)
        own = min(rates[each.name], top)
        if priority := each.lines.get("priority"):
            order = _LAST if each.reserved else priority.get("level", 1)
            return _Share(own, top, order, burst=priority.get("burst") or _size(own, _PRIORITY_BURST))
        return _Share(own, top, quantum=max(int(_FRAME * parts[each.name] / unit), _FRAME))

    return [share(each) for each in classes]
