"""`show standby`."""

from collections.abc import Iterator

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features import hsrp as ios
from orchestrator.ios.features.hsrp import Group, groups
from orchestrator.ios.names import short_name
from orchestrator.router.feature import Handler
from orchestrator.router.features.hsrp.feature import Hsrp, holds, priority
from orchestrator.router.features.hsrp.speaker import Speaker
from orchestrator.router.instance import Router
from orchestrator.router.rib import clock
from orchestrator.router.session import Session

_HEADING = """\
                     P indicates configured to preempt.
                     |
Interface   Grp  Pri P State   Active          Standby         Virtual IP"""


def _holder(speaker: Speaker | None, state: str) -> str:
    if speaker and speaker.state == state:
        return "local"
    peer = speaker and speaker.best(state)
    return f"{peer.address}, priority {peer.hello.priority}" if peer else "unknown"


def _row(router: Router, group: Group, speaker: Speaker | None) -> Iterator[str]:
    active, standby = (_holder(speaker, state).partition(",")[0] for state in ("Active", "Standby"))
    yield (
        f"{short_name(group.interface.name):<11} {group.number:<4} {priority(router, group):<3} "
        f"{'P' if group.lines.has(ios.PREEMPT) else ' '} {speaker.state if speaker else 'Init':<7} "
        f"{active:<15} {standby:<15} {group.addresses[0]}"
    )


def _details(router: Router, group: Group, speaker: Speaker | None) -> Iterator[str]:
    name, lines, mac = group.interface.name, group.lines, group.mac.hex(".", 2)
    yield f"{name} - Group {group.number}{' (version 2)' * (group.version == 2)}"
    why = "" if router.links.is_up(name) else " (interface down)"
    yield f"  State is {speaker.state if speaker else f'Init{why}'}"
    if speaker and speaker.changes:
        age = clock(router.chassis.reactor.now() - speaker.changed_at)
        yield f"    {speaker.changes} state change{'s' * (speaker.changes > 1)}, last state change {age}"
    yield f"  Virtual IP address is {group.addresses[0]}"
    yield from (f"    Secondary virtual IP address {address}" for address in group.addresses[1:])
    yield f"  Active virtual MAC address is {'unknown' if _holder(speaker, 'Active') == 'unknown' else mac}"
    origin = "cfgd" if lines.has(ios.MAC) else f"v{group.version} default"
    yield f"    Local virtual MAC address is {mac} ({origin})"
    hello, hold = (f"{each} msec" if each % 1000 else f"{each // 1000} sec" for each in group.milliseconds)
    yield f"  Hello time {hello}, hold time {hold}"
    if line := lines.one(ios.AUTHENTICATION):
        key = f'key-chain "{line.args["chain"]}"' if "chain" in line.args else "key-string"
        yield "  Authentication " + (
            f"MD5, {key}" if "md5" in line.args else f'text, string "{line.args["secret"]}"'
        )
    delay = lines.value(ios.PREEMPT, "minimum")
    yield f"  Preemption {'enabled' if lines.has(ios.PREEMPT) else 'disabled'}" + (
        f", delay min {delay} secs" if delay else ""
    )
    yield from (f"  {state} router is {_holder(speaker, state)}" for state in ("Active", "Standby"))
    origin = "configured" if lines.has(ios.PRIORITY) else "default"
    yield f"  Priority {priority(router, group)} ({origin} {group.priority})"
    for line in lines.all(ios.TRACK, ios.TRACK_INTERFACE):
        args = line.args
        what = f"interface {args['interface']}" if "interface" in args else f"object {args['track']}"
        effect = (
            "shutdown" if "shutdown" in args else f"decrement {args.get('amount', ios.DEFAULT_DECREMENT)}"
        )
        yield f"    Track {what} state {'Up' if holds(router, line) else 'Down'} {effect}"
    given = lines.value(ios.NAME, "name")
    yield "  Group name is " + (
        f'"{given}" (cfgd)' if given else f'"hsrp-{short_name(name)}-{group.number}" (default)'
    )


def _show(session: Session, args: Args) -> str:
    lines, layout = ([_HEADING], _row) if "brief" in args else ([], _details)
    with session.chassis.reactor.lock:
        for group in groups(session.chassis.effective):
            name, router = group.interface.name, session.chassis.routers[group.interface.vrf]
            if (args.get("interface", name), args.get("group", group.number)) == (name, group.number):
                lines += layout(router, group, router.feature(Hsrp).speaker(group))
    return "\n".join(lines)


HANDLERS: dict[Command, Handler] = {ios.SHOW: _show}
