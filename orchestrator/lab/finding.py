"""The result of checking one thing that a lab needs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    name: str
    # What was seen: a version or a path, or what is wrong.
    detail: str
    # Empty if all is well.
    cure: str = ""
    # False if the lab runs without it, but slower or on fewer tasks.
    essential: bool = True

    @property
    def blocks(self) -> bool:
        return bool(self.cure) and self.essential

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}" + (f"; {self.cure}" if self.cure else "")
