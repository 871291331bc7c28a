"""The bits of a packet's mark, and the order in which the features see a packet."""

from dataclasses import dataclass
from enum import IntEnum

_ALL = 0xFFFFFFFF


@dataclass(frozen=True)
class Field:
    shift: int
    width: int

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.shift

    def set(self, value: int) -> str:
        """An nft statement."""
        return f"meta mark set meta mark & {_ALL ^ self.mask:#x} | {value << self.shift:#x}"

    def holds(self, value: int) -> str:
        """An nft condition."""
        return f"meta mark & {self.mask:#x} == {value << self.shift:#x}"

    def masked(self, value: int) -> str:
        """As `ip rule` and iptables write it."""
        return f"{value << self.shift:#x}/{self.mask:#x}"


# The answer of the last chain that was asked whether the packet matches.
MATCH = Field(0, 1)
# While set, a route lookup does not see the default route.
NO_DEFAULT = Field(1, 1)
ROUTE_CHOICE = Field(2, 14)
# The DSCP that the packet is to get, plus one.
NEW_DSCP = Field(16, 7)
QOS_GROUP = Field(24, 7)


class Stage(IntEnum):
    """Netfilter priorities, in IOS's order of operations. Fragments are reassembled for NAT at -400."""

    INPUT_ACL = -450
    REVERSE_PATH = -440
    INPUT_POLICY = -430
    INSIDE_POLICY_ROUTING = -310
    TRACKING = -300
    NAT_DESTINATION = -100
    POLICY_ROUTING = -90
    CONTROL_PLANE = -10
    FILTER = 0
    NAT_SOURCE = 100
    OUTPUT_ACL = 200
    OUTPUT_POLICY = 300
