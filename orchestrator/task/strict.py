"""The base of every model that is read from a user's file."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

Place = tuple[str | int, ...]


class Problem(ValueError):
    """Raised in a validator, for a fault that lies at `place` below the value being validated."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


class WrittenFloat(float):
    """A number that remembers its spelling: as a version or a name, `15.10` is not `15.1`."""

    text: str


def suggestion(word: str, known: Iterable[str]) -> str:
    """The cure for an unknown word: the nearest known one, or else the choices."""
    by_lower_case = {choice.lower(): choice for choice in known}
    if close := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"did you mean {by_lower_case[close[0]]!r}?"
    choices = list(by_lower_case.values())
    return "use one of: " + ", ".join(choices[:30]) + (", ..." if len(choices) > 30 else "")


def _as_text(value: object) -> object:
    if isinstance(value, WrittenFloat):
        return value.text
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return value


def listed(value: object) -> object:
    """Let one item stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


# Text that YAML may have taken for a number, such as a node named 1.
Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | float)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), BeforeValidator(_as_text)]


class Strict(BaseModel):
    """Frozen, and refuses unknown keys with a suggestion."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise Problem(f"unknown key {key!r}; {suggestion(str(key), known)}", key)
        return data
