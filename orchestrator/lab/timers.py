"""Reads the timers that an FRR daemon has running."""

import re

from orchestrator.errors import LabError
from orchestrator.router.frr import ZEBRA, Frr

_TIMER = re.compile(r"^ +\(?(\w+)\)? *(\d+):(\d\d):(\d\d\.\d+)$", re.MULTILINE)

# These change no route, so there is no call to wait for them.
_HOUSEKEEPING = frozenset(
    {
        "bgp_startup_timer_expire",
        "dyn_cache_cleanup",
        "if_zebra_speed_update",
        "ospf_lsa_maxage_walker",
        "ospf_lsa_refresh_walker",
        "rip_peer_timeout",
        "wheel_timer_thread",
        "zebra_evpn_mh_startup_delay_exp_cb",
        "zebra_nhg_timer",
    }
)
# Isisd sends a changed LSP by the same timer as a mere refresh, but within seconds.
_REFRESH = re.compile(r"lsp_(l[12]_)?refresh(_pseudo)?")
_MOST_SECONDS_TO_A_CHANGED_LSP = 10
# These run only while neighbours cannot finish their handshake, as with an MTU mismatch.
RETRANSMISSIONS = frozenset({"ospf_db_desc_timer"})


def running(frr: Frr) -> list[tuple[str, float]]:
    # The timers of these two are shorter than the quiet that any other daemon's timers call for.
    protocols = [name for name in frr.running if name not in (ZEBRA, "staticd")]
    found = [timer for daemon in protocols for timer in _read(frr, daemon)]
    return found or [
        timer for daemon in frr.running if daemon not in protocols for timer in _read(frr, daemon)
    ]


def _matters(name: str, left: float) -> bool:
    return name not in _HOUSEKEEPING and not (
        left > _MOST_SECONDS_TO_A_CHANGED_LSP and _REFRESH.fullmatch(name)
    )


def _read(frr: Frr, daemon: str) -> list[tuple[str, float]]:
    """The name and seconds left of each timer that matters."""
    # FRR 9 renamed the command.
    for command in ("show thread timers", "show event timers"):
        output = frr.ask(daemon, command)
        if not output.startswith("%"):
            found = (
                (name, int(hours) * 3600 + int(minutes) * 60 + float(seconds))
                for name, hours, minutes, seconds in _TIMER.findall(output)
            )
            return [(name, left) for name, left in found if _matters(name, left)]
    raise LabError(f"{daemon} cannot list its timers; labs need FRR 8.4 or later")
