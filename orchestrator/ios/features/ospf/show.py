"""OSPF's exec commands."""

from orchestrator.ios.command import EXEC, Command, show

_HEAD = "ip ospf [<process:1-65535>]"
LSA_FILTER = "[self-originate | adv-router <origin:ipv4>]"

SHOW_PROCESS = show(_HEAD, "The OSPF process and its areas")
SHOW_NEIGHBORS = show(f"{_HEAD} neighbor [<interface:interface>] [<id:ipv4>] [detail]", "OSPF's neighbours")
SHOW_INTERFACES = show(f"{_HEAD} interface [<name:interface>] [brief]", "OSPF's interfaces")
SHOW_DATABASE = show(f"{_HEAD} [<area:area>] database {LSA_FILTER}", "A line for each LSA")
SHOW_LSAS = show(
    f"{_HEAD} [<area:area>] database <type:router|network|summary|asbr-summary|external|nssa-external> "
    f"[<id:ipv4>] {LSA_FILTER}",
    "The contents of LSAs",
)
SHOW_BORDER_ROUTERS = show(f"{_HEAD} border-routers", "The routes to ABRs and ASBRs")
SHOW_VIRTUAL_LINKS = show(f"{_HEAD} virtual-links", "OSPF's virtual links")
SHOW_SUMMARIES = show(f"{_HEAD} summary-address", "The summaries of external routes")
SHOW_RIB = show(f"{_HEAD} (rib | route)", "The routes that OSPF has worked out")
CLEAR = Command(EXEC, f"clear {_HEAD} (process | redistribution | force-spf)", "Restart OSPF")

COMMANDS = [
    SHOW_PROCESS,
    SHOW_NEIGHBORS,
    SHOW_INTERFACES,
    SHOW_DATABASE,
    SHOW_LSAS,
    SHOW_BORDER_ROUTERS,
    SHOW_VIRTUAL_LINKS,
    SHOW_SUMMARIES,
    SHOW_RIB,
    CLEAR,
    Command(EXEC, "yes", "Do nothing: `clear` has not waited for the answer", "inert"),
]
