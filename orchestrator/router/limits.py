"""How far one router's config may expand. Past a limit, the line that leads there is refused."""

from orchestrator.router.faults import Refused

MOST_INTERFACES = 1024
# Of the lists and route maps that one protocol uses, in FRR's words.
MOST_POLICY_LINES = 50_000
# Of one feature's table in the kernel.
MOST_PACKET_RULES = 50_000


def require_within(count: int, most: int, what: str) -> None:
    if count > most:
        raise Refused(f"the config would come to more than {most:,} {what}, which is this router's limit")
