"""The clauses of a route map as questions about a packet."""

from orchestrator.ios.features.policy.route_map import Clause
from orchestrator.ios.tree import Config
from orchestrator.router.features.acl.matching import permits
from orchestrator.router.kernel.marks import MATCH
from orchestrator.router.kernel.ruleset import MATCHED, Ruleset, within

_LONGEST = 65535


def fits(rules: Ruleset, config: Config, clause: Clause, version: int, also: str = "") -> str:
    """Whether a packet meets the clause's lists and length, and `also`. Matches on routes are passed over."""
    if clause.length:
        low, high = clause.length
        if low > min(high, _LONGEST):
            return MATCH.set(0)
        also += " " + within("meta length", [(low, min(high, _LONGEST))])
    lines = []
    for name in clause.acls(version):
        lines += [permits(rules, config, name, version), f"{MATCHED} return"]
    return rules.question([f"{also} goto {rules.chain(lines)}" if lines else f"{also} {rules.yes}"])
