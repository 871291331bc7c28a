"""What a policy map comes to on a link of a given rate. Rates are in bits a second, sizes in bytes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from orchestrator.ios.command import Args, Rejected
from orchestrator.ios.features.qos.classes import DEFAULT
from orchestrator.ios.tree import Config, Entry

COLOURS = ("conform", "exceed", "violate")
MOST_RATE = 100_000_000_000
_LEAST_BURST, _MOST_BURST = 1500, 512_000_000


@dataclass(frozen=True)
class Bucket:
    rate: int
    burst: int


@dataclass(frozen=True)
class Policer:
    # Whether rates and bursts count packets.
    by_packet: bool
    committed: Bucket
    peak: Bucket | None
    # Of a single-rate policer that has a violate action.
    excess_burst: int
    # By colour, in the order of COLOURS.
    actions: Mapping[str, Entry]


@dataclass(frozen=True)
class Class:
    name: str
    # The lines of the class by their first word, but for those that `set` something.
    lines: Mapping[str, Args]
    marks: tuple[Entry, ...] = ()
    policer: Policer | None = None
    shape: int | None = None
    # Of `bandwidth` or `priority`, where it names a rate or a percentage of the whole.
    reserved: int | None = None
    child: Policy | None = None

    @property
    def queues(self) -> bool:
        return bool(self.lines.keys() & {"shape", "bandwidth", "priority", "fair-queue", "queue-limit"})


@dataclass(frozen=True)
class Policy:
    name: str
    capacity: int
    # The default class is always there, and last.
    classes: tuple[Class, ...]

    @property
    def queues(self) -> bool:
        return any(each.queues or (each.child and each.child.queues) for each in self.classes)


def policy_map(config: Config, name: str) -> Entry | None:
    return config.entries.get(("policy-map", name))


def plan(config: Config, name: str, capacity: int) -> Policy:
    blocks = [entry for entry in config.entries["policy-map", name].children if entry.key[0] == "class"]
    classes = [_class(config, block, capacity) for block in blocks]
    if all(each.name != DEFAULT for each in classes):
        classes.append(Class(DEFAULT, {}))
    return Policy(name, capacity, tuple(classes))


def check_fit(policy: Policy) -> None:
    """Raises Rejected, as IOS refuses to attach the policy."""
    left = policy.capacity
    for each in policy.classes:
        if each.reserved and each.reserved > left:
            raise Rejected(
                f"% Insufficient bandwidth: class {each.name} requested {each.reserved // 1000} (kbps), "
                f"available only {left // 1000} (kbps)"
            )
        left -= each.reserved or 0
        if each.child:
            if each.child.queues and not each.lines.keys() & {"shape", "bandwidth"}:
                raise Rejected("% Cannot attach queuing-based child policy to a non-queuing based class")
            check_fit(each.child)


def _class(config: Config, block: Entry, capacity: int) -> Class:
    lines = {entry.key[0]: entry.args for entry in block.children if entry.key[0] != "set"}
    marks = tuple(entry for entry in block.children if entry.key[0] == "set")
    police = block.entries.get(("police",))
    shape = _shape(lines["shape"], capacity) if "shape" in lines else None
    reserved = _reserved(lines.get("priority") or lines.get("bandwidth") or {}, capacity)
    found = Class(block.key[1], lines, marks, None, shape, reserved)
    if police:
        found = replace(found, policer=read_policer(police, capacity))
    if nested := lines.get("service-policy"):
        found = replace(found, child=plan(config, nested["name"], shape or reserved or capacity))
    return found


def _reserved(args: Args, capacity: int) -> int | None:
    if "kbps" in args:
        return int(args["kbps"] * 1000)
    return capacity * args["share"] // 100 if "share" in args and "remaining" not in args else None


def _shape(args: Args, capacity: int) -> int:
    rate: int = args.get("rate") or max(capacity * args["share"] // 100, 1)
    if args["kind"] == "average":
        return rate
    # A peak shaper sends Be as well as Bc in each interval, and by default they are equal.
    committed: int = args.get("committed", 1)
    return min(rate + rate * int(args.get("excess", committed)) // committed, MOST_RATE)


def read_policer(entry: Entry, capacity: int) -> Policer:
    args, by_packet = entry.args, "pps" in entry.args

    def bucket(rate: int, burst: int | None) -> Bucket:
        if burst and "percent" in args:
            burst = min(rate * burst // 8000, _MOST_BURST)
        return Bucket(rate, burst or (max(rate // 4, 1) if by_packet else max(rate // 32, _LEAST_BURST)))

    def rate_of(name: str) -> int:
        return int(max(capacity * args[name] // 100, 8) if "percent" in args else args[name])

    committed = bucket(rate_of("committed"), args.get("committed_burst"))
    peak = bucket(rate_of("peak"), args.get("excess_burst")) if "peak" in args else None
    excess = bucket(committed.rate, args["excess_burst"]) if "excess_burst" in args else committed
    actions = {
        colour: entry.entries[key] for colour in COLOURS if (key := (f"{colour}-action",)) in entry.entries
    }
    return Policer(by_packet, committed, peak, excess.burst, actions)
