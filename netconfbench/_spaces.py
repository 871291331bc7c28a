"""A text space that an async vector environment can share.

With Gymnasium's own `Text`, the shared memory is read once, before any observation is in it.
"""

import string
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory


class JsonText(Text):
    """Printable ASCII: JSON escapes the rest."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, charset=string.ascii_letters + string.digits + string.punctuation + " ")


class _Texts(Sequence[str]):
    """Reads the memory whenever it is looked at, as an array over it would."""

    def __init__(self, memory: list[Any]) -> None:
        self._memory = memory

    def __len__(self) -> int:
        return len(self._memory)

    def __getitem__(self, index: Any) -> Any:
        return tuple(each.value.decode() for each in self._memory)[index]

    def __deepcopy__(self, _: object) -> Any:
        return self[:]


@create_shared_memory.register(JsonText)
def _create(space: JsonText, n: int, ctx: Any) -> Any:
    return [ctx.Array("c", space.max_length + 1) for _ in range(n)]


@read_from_shared_memory.register(JsonText)
def _read(space: JsonText, shared_memory: Any, n: int = 1) -> Any:
    return _Texts(shared_memory)


@write_to_shared_memory.register(JsonText)
def _write(space: JsonText, index: int, value: str, shared_memory: Any) -> None:
    shared_memory[index].value = value.encode()
