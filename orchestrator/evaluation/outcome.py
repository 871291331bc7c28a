"""What a check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    """Of one probe, flow or match. A testcase has one or more."""

    holds: bool
    expected: str
    seen: str


@dataclass(frozen=True)
class Verdict:
    """Of one testcase or guard."""

    name: str
    status: Literal["pass", "fail"]
    expected: str
    seen: str

    @property
    def passed(self) -> bool:
        return self.status == "pass"
