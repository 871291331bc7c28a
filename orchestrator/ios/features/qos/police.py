"""Policers. Every spelling is stored as `police cir` or `police rate ... pps`, with its actions below it."""

import re
from decimal import Decimal

from orchestrator.ios.command import Command, Mode, Parsed, Rejected
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.qos.plan import COLOURS, MOST_RATE
from orchestrator.ios.parser import parse
from orchestrator.ios.tree import Entry
from orchestrator.ios.values import Value

POLICY_CLASS, POLICE_MODE = "policy map class", "policer"
_LEAST_RATE = 8000
_DEFAULTS = {"conform": "transmit", "exceed": "drop"}
_ACTION = (
    "(transmit | drop | set-dscp-transmit <dscp:dscp> | set-prec-transmit <precedence:precedence> "
    "| set-qos-transmit <group:0-99> | ~set-cos-transmit | ~set-mpls-exp-imposition-transmit "
    "| ~set-frde-transmit | ~set-clp-transmit | ~set-discard-class-transmit | ~policed-dscp-transmit)"
)
_BEFORE_ACTION = re.compile(r" (?=\w+-action )")


def _bits(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]{1,9})?)([kmg]?)", text.lower())
    rate = int(Decimal(match[1]) * {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}[match[2]]) if match else 0
    if not _LEAST_RATE <= rate <= MOST_RATE:
        raise ValueError(text)
    return rate


def _rates(parsed: Parsed) -> str:
    args = parsed.args
    if "pps" in args:
        parts = {
            "committed": "rate {} pps",
            "committed_burst": "burst {} packets",
            "peak": "peak-rate {} pps",
        }
        parts["excess_burst"] = "peak-burst {} packets"
    elif "percent" in args:
        parts = {"committed": "cir percent {}", "committed_burst": "bc {} ms", "peak": "pir percent {}"}
        parts["excess_burst"] = "be {} ms"
    else:
        parts = {"committed": "cir {}", "committed_burst": "bc {}", "peak": "pir {}", "excess_burst": "be {}"}
    return " ".join(form.format(args[name]) for name, form in parts.items() if name in args)


def _fill_in(policer: Entry) -> None:
    defaults = _DEFAULTS | ({"violate": "drop"} if "peak" in policer.args else {})
    for colour, action in defaults.items():
        parsed = parse(POLICE_MODE, f"{colour}-action {action}")
        policer.entries.setdefault(parsed.key, Entry(parsed))


def _store_policer(edit: Edit, parsed: Parsed) -> Entry | None:
    if parsed.args.get("peak", parsed.args["committed"]) < parsed.args["committed"]:
        raise Rejected("% Inconsistent PIR value, should be greater than CIR")
    policer = edit.store(edit.reparse(f"police {_rates(parsed)}"))
    assert policer
    if inline := _BEFORE_ACTION.split(parsed.text)[1:]:
        policer.entries.clear()
    for line in inline:
        edit.store(parse(POLICE_MODE, line), policer)
    _fill_in(policer)
    return policer


def _store_actions(edit: Edit, parsed: Parsed) -> None:
    for line in _BEFORE_ACTION.split(parsed.text):
        edit.store(parse(POLICE_MODE, line))


def _remove_action(edit: Edit, parsed: Parsed) -> None:
    edit.block.entries.pop(parsed.key[:1], None)
    _fill_in(edit.path[-1])


def _later(colours: tuple[str, ...]) -> str:
    return f"{{{' | '.join(f'{colour}-action {_ACTION}' for colour in colours)}}}" if colours else ""


_SIZE = "1000-512000000"
_IN_BITS = (
    f"[cir | rate] <committed:bit_rate> [bps] [[bc | burst] <committed_burst:{_SIZE}> [bytes]] "
    f"[(pir | peak-rate) <peak:bit_rate> [bps]] [[be | peak-burst] <excess_burst:{_SIZE}> [bytes]]"
)
_IN_PERCENT = (
    "[cir | rate] percent <committed:1-100> [[bc | burst] <committed_burst:1-2000> ms] "
    "[(pir | peak-rate) percent <peak:1-100>] [[be | peak-burst] <excess_burst:1-2000> ms]"
)
_IN_PACKETS = (
    "rate <committed:1-2000000> pps [burst <committed_burst:1-512000> [packets]] "
    "[peak-rate <peak:1-2000000> pps] [peak-burst <excess_burst:1-512000> [packets]]"
)
POLICE = Command(
    POLICY_CLASS,
    f"police ^ ({_IN_BITS} | {_IN_PERCENT} | {_IN_PACKETS} | ~aggregate | ~flow) {_later(COLOURS)}",
    "Limit the class to a rate, by dropping or marking",
    enters=POLICE_MODE,
    rank=60,
    store=_store_policer,
)

MODES = [Mode(POLICE_MODE, "config-pmap-c-police")]
VALUES = {"bit_rate": Value(f"<{_LEAST_RATE}-{MOST_RATE}>", _bits, ("64000", "2m"))}
COMMANDS = [
    POLICE,
    *(
        Command(
            POLICE_MODE,
            f"{colour}-action ^ {_ACTION} {_later(COLOURS[index + 1 :])}",
            f"What becomes of packets that {colour}",
            store=_store_actions,
            remove=_remove_action,
        )
        for index, colour in enumerate(COLOURS)
    ),
]
