"""Writes the DSCP that a packet's mark asks for. In a user namespace only iptables may edit a header."""

from orchestrator.router.kernel.marks import NEW_DSCP, Stage
from orchestrator.router.system import System

_AFTER = (
    ("prerouting", Stage.INPUT_POLICY),
    ("prerouting", Stage.POLICY_ROUTING),
    ("output", Stage.CONTROL_PLANE),
    ("postrouting", Stage.OUTPUT_POLICY),
)


def enable_remarking(system: System) -> None:
    if "table ip6 mangle" in system.run(["nft", "list", "tables"]):
        return
    rules = [f"-A remark -m mark --mark {NEW_DSCP.masked(n + 1)} -j DSCP --set-dscp {n}" for n in range(64)]
    for tool in ("iptables", "ip6tables"):
        system.run(
            [f"{tool}-nft-restore", "--noflush"], "\n".join(["*mangle", ":remark -", *rules, "COMMIT\n"])
        )
    # The hooks of iptables itself have fixed places, on the wrong side of NAT.
    hooks = [
        f"add chain {family} mangle h{index} {{ type filter hook {hook} priority {stage + 1}; }}\n"
        f"add rule {family} mangle h{index} meta mark & {NEW_DSCP.mask:#x} != 0 jump remark\n"
        for family in ("ip", "ip6")
        for index, (hook, stage) in enumerate(_AFTER)
    ]
    system.run(["nft", "-f", "-"], "".join(hooks))
