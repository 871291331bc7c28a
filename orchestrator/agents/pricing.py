"""What counted tokens cost."""

from typing import Protocol

from orchestrator.agents.specs import ModelSpec

# A read and a write, as shares of the prompt's price. These are the most that Anthropic asks for the cache
# that we turn on. Elsewhere the discount differs by server, so none is assumed.
_CACHE_SHARES = {"anthropic": (0.1, 1.25), "openai": (1.0, 1.0)}


class Counted(Protocol):
    """Such as `Efficiency`. The prompt count includes the cache, and the completion count the thinking."""

    @property
    def prompt_tokens(self) -> int | None: ...

    @property
    def completion_tokens(self) -> int | None: ...

    @property
    def cached_tokens(self) -> int | None: ...

    @property
    def cache_write_tokens(self) -> int | None: ...


def cost(counted: Counted, model: ModelSpec) -> float | None:
    """None if the model has no prices, or its endpoint reported no counts."""
    prices = model.prices
    if prices is None or counted.prompt_tokens is None or counted.completion_tokens is None:
        return None
    read, written = counted.cached_tokens or 0, counted.cache_write_tokens or 0
    read_share, write_share = _CACHE_SHARES[model.provider]
    return (
        max(0, counted.prompt_tokens - read - written) * prices.prompt
        + read * (prices.prompt * read_share if prices.cached is None else prices.cached)
        + written * (prices.prompt * write_share if prices.cache_write is None else prices.cache_write)
        + counted.completion_tokens * prices.completion
    ) / 1e6
