"""What can be set for a neighbour, a peer group or a template, in the order of the running config."""

from dataclasses import dataclass

from orchestrator.ios.command import Verdict
from orchestrator.ios.features.keychain import ENCRYPTION
from orchestrator.ios.features.policy.clauses import MAP

_DIRECTION = "<direction:in|out>"


@dataclass(frozen=True)
class Option:
    pattern: str
    help: str
    verdict: Verdict = "implemented"


SESSION = [
    Option("local-as ^ <as:as> [no-prepend [replace-as [~dual-as]]]", "Show the neighbour another AS number"),
    Option("description ^ <text:line>", "Describe the neighbour", "inert"),
    Option("shutdown ^ [~graceful]", "Turn the session off"),
    Option("ebgp-multihop ^ [<hops:1-255>]", "Allow an external neighbour that is not connected"),
    Option("ttl-security ^ hops <hops:1-254>", "Drop packets from further away"),
    Option("disable-connected-check", "Allow a session with an adjacent router's loopback"),
    Option("transport connection-mode ^ (passive | ~active)", "Wait for the neighbour to connect"),
    Option("transport path-mtu-discovery ^ [disable]", "Discover the path's MTU", "inert"),
    Option("log-neighbor-changes ^ [disable]", "Log changes of the session", "inert"),
    Option(f"password ^ {ENCRYPTION} <secret:line>", "Sign the session with MD5"),
    Option("update-source ^ <interface:interface>", "Use an interface's address for the session"),
    Option("version ^ <version:4-4>", "The only version", "inert"),
    Option(
        "timers ^ <keepalive:0-65535> <hold:0-65535> [<least:0-65535>]", "Set the keepalive and hold times"
    ),
]
POLICY = [
    Option("send-community ^ [<which:standard|extended|both>]", "Send communities"),
    Option("advertisement-interval ^ <seconds:0-600>", "Set the least time between updates"),
    Option("weight ^ <weight:0-65535>", "Set the weight of the neighbour's routes"),
    Option("route-reflector-client", "Reflect routes to and from the neighbour"),
    Option("next-hop-self ^ [all]", "Advertise this router as the next hop"),
    Option("next-hop-unchanged ^ [allpaths]", "Keep the next hop towards an external neighbour"),
    Option("remove-private-as ^ [all [replace-as]]", "Remove private AS numbers from paths"),
    Option("additional-paths ^ (disable | send [receive] | receive)", "Exchange more than the best path"),
    Option("advertise additional-paths ^ (all | group-best | ~best)", "Choose the further paths to send"),
    Option(f"default-originate ^ [route-map <map:{MAP}>]", "Advertise a default route"),
    Option(
        f"advertise-map ^ <map:{MAP}> <when:exist-map|non-exist-map> <condition:{MAP}> [~check-all-paths]",
        "Advertise some routes only while others exist, or do not",
    ),
    Option("allowas-in ^ [<count:1-10>]", "Accept paths that hold our own AS"),
    Option("as-override ^ [~split-horizon]", "Replace the neighbour's AS in paths by our own"),
    Option("soft-reconfiguration ^ inbound", "Keep the routes as they were received"),
    Option("capability orf prefix-list ^ <way:both|send|receive>", "Let a prefix list filter at the sender"),
    Option(f"distribute-list ^ <name:word@acl> {_DIRECTION}", "Filter routes by access list"),
    Option(f"prefix-list ^ <name:word@prefix-list> {_DIRECTION}", "Filter routes by prefix list"),
    Option(f"route-map ^ <name:{MAP}> {_DIRECTION}", "Filter and change routes by route map"),
    Option(f"unsuppress-map ^ <map:{MAP}>", "Advertise some of the routes that an aggregate suppresses"),
    Option(
        "maximum-prefix ^ <limit:1-2147483647> [<threshold:1-100>] "
        "[warning-only | restart <minutes:1-65535>]",
        "Limit how many prefixes the neighbour may send",
    ),
    Option(f"filter-list ^ <name:1-500@as-path-list> {_DIRECTION}", "Filter routes by AS path"),
]
LACKING_SESSION = (
    "(ao | bmp-activate | cluster-id | fall-over | ha-mode | path-attribute | dont-capability-negotiate)"
)
LACKING_POLICY = (
    "(accept-route-legacy-rt | aigp | allow-policy | announce | dmzlink-bw | route-server-client "
    "| send-label | slow-peer | soo | translate-update | advertise (best-external | diverse-path))"
)
