"""IOS's lists as FRR's. Each is named by its content, so FRR never sees one edited."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from ipaddress import ip_network

from orchestrator.ios.features.policy import attribute_lists as ios
from orchestrator.ios.features.policy.prefix_list import PrefixRule, permits, prefix_rules
from orchestrator.ios.features.policy.values import GSHUT, INTERNET, community_text, posix_regex
from orchestrator.ios.tree import Entry
from orchestrator.router.features.policy.acls import acl_permits, address_rules, source_rules
from orchestrator.router.frr import Setting
from orchestrator.router.instance import Router
from orchestrator.router.limits import MOST_POLICY_LINES, require_within
from orchestrator.router.rib import Network

FAMILY = {4: "ip", 6: "ipv6"}
EVERYTHING = {4: ip_network("0.0.0.0/0"), 6: ip_network("::/0")}
_LAST_SEQUENCE = 4294967295
_COMMUNITY_WORDS = {INTERNET: "0:0", GSHUT: "graceful-shutdown"}


def content_name(content: object) -> str:
    return f"p{hashlib.sha256(repr(content).encode()).hexdigest()[:12]}"


def action(permit: bool) -> str:
    return "permit" if permit else "deny"


def frr_communities(numbers: Iterable[int]) -> str:
    return " ".join(_COMMUNITY_WORDS.get(each) or community_text(each) for each in sorted(set(numbers)))


class Lists:
    """Each method defines a list, adding to `settings`, and returns its name in FRR."""

    def __init__(self, router: Router, daemon: str) -> None:
        self.router = router
        self.daemon = daemon
        self.settings: list[Setting] = []
        self._defined: set[str] = set()
        # By the name of each prefix list and IPv4 access list, whether it permits a prefix.
        self.tests: dict[str, Callable[[Network], bool]] = {}

    def prefix_list(self, name: str, version: int = 4) -> str:
        """As on IOS, one that is not defined permits all."""
        return self.prefixes(prefix_rules(self.router.config, name, version), version)

    def prefixes(self, rules: list[PrefixRule], version: int) -> str:
        everything = EVERYTHING[version]
        lines = [
            f"{action(rule.permit)} {rule.prefix}"
            + (f" ge {rule.ge}" if rule.ge else "")
            + (f" le {rule.le}" if rule.le else "")
            for rule in rules or [PrefixRule(True, everything, le=everything.max_prefixlen)]
        ]
        name = self._define(f"{FAMILY[version]} prefix-list", lines)
        self.tests[name] = partial(permits, rules)
        return name

    def access_list(self, name: str, version: int = 4) -> str:
        """One that is not defined permits all. An extended entry matches a route's address and mask."""
        if version == 4:
            defined = self._define("access-list", address_rules(self.router.config, name) or ["permit any"])
            self.tests[defined] = partial(acl_permits, self.router.config, name)
            return defined
        rules = source_rules(self.router.config, name)
        lines = [f"{action(rule.permit)} {rule.prefix}" for rule in rules]
        return self._define("ipv6 access-list", lines or ["permit any"])

    def as_path_list(self, name: object) -> str:
        entries = ios.list_entries(self.router.config, (ios.AS_PATHS,), name)
        lines = [f"{entry.args['action']} {posix_regex(entry.args['regex'])}" for entry in entries]
        return self._define("bgp as-path access-list", lines or ["deny .*"])

    def path_pattern(self, regex: str) -> str:
        return self._define("bgp as-path access-list", [f"permit {posix_regex(regex)}"])

    def all_communities(self, numbers: list[int]) -> str:
        return self._define("bgp community-list standard", [f"permit {frr_communities(numbers)}"])

    def community_list(self, name: str) -> str:
        entries = ios.list_entries(self.router.config, ios.COMMUNITY_LISTS, name)
        # `internet` matches every route. FRR 10 lacks it, so such a list becomes one of expressions.
        if entries and all(INTERNET not in each.args.get("communities", [INTERNET]) for each in entries):
            lines = [f"{each.args['action']} {frr_communities(each.args['communities'])}" for each in entries]
            return self._define("bgp community-list standard", lines)
        lines = [f"{entry.args['action']} {_community_regex(entry)}" for entry in entries]
        return self._define("bgp community-list expanded", lines or ["deny .*"])

    def extended_community_list(self, name: str) -> str:
        entries = ios.list_entries(self.router.config, (ios.EXTENDED_COMMUNITIES,), name)
        lines = [f"{each.args['action']} rt {' rt '.join(each.args['targets'])}" for each in entries]
        return self._define("bgp extcommunity-list standard", lines or ["deny rt 1:1"])

    def live_list(self, key: str, read: Callable[[], list[str]], version: int) -> str:
        """A prefix list that follows what `read` returns. `key` says what that is."""
        facts = self.router.facts
        name = content_name((key, version))
        head = f"{FAMILY[version]} prefix-list {name}"
        # FRR drops a list with its last entry.
        self._add((), f"{head} seq {_LAST_SEQUENCE} deny any", None)
        prefixes = facts.watch(name, read)
        for prefix in prefixes:
            self._add((), f"{head} seq {facts.number(prefix)} permit {ip_network(prefix)}", None)
        listed = set(prefixes)
        self.tests[name] = lambda prefix: str(prefix) in listed
        return name

    def _define(self, kind: str, lines: list[str]) -> str:
        name = content_name((kind, lines))
        if not self._is_new(name):
            return name
        # FRR refuses an entry that repeats another, and such an entry never matches.
        for sequence, line in enumerate(dict.fromkeys(lines), 1):
            self._add(
                (), f"{kind} {name} seq {sequence} {line}", f"no {kind} {name}" if sequence == 1 else ""
            )
        return name

    def _is_new(self, name: str) -> bool:
        new = name not in self._defined
        self._defined.add(name)
        return new

    def _add(self, context: tuple[str, ...], line: str, undo: str | None = "") -> None:
        self.settings.append(Setting(self.daemon, context, line, undo, starts=False, late=True))
        require_within(len(self.settings), MOST_POLICY_LINES, "lines of routing policy")


def _community_regex(entry: Entry) -> str:
    if "regex" in entry.args:
        return posix_regex(entry.args["regex"], communities=True)
    numbers = entry.args.get("communities", [INTERNET])
    # A route's communities are in order too.
    return ".*" if INTERNET in numbers else f"_{'_(.*_)?'.join(frr_communities(numbers).split())}_"
