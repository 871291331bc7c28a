import pytest

from orchestrator.agents.pricing import cost
from orchestrator.agents.specs import ModelSpec
from orchestrator.results.model import Efficiency

USED = Efficiency(
    prompt_tokens=10_000_000,
    cached_tokens=6_000_000,
    cache_write_tokens=3_000_000,
    completion_tokens=2_000_000,
    thinking_tokens=1_000_000,
)
PRICES = {"prompt": 4, "completion": 20}


@pytest.mark.parametrize(
    ("provider", "more", "expected"),
    [
        ("openai", {}, 40 + 40),
        ("openai", {"cached": 1}, 16 + 6 + 40),
        ("anthropic", {}, 4 + 2.4 + 15 + 40),
        ("anthropic", {"cached": 0, "cache_write": 8}, 4 + 24 + 40),
    ],
)
def test_each_token_is_priced_once(provider, more, expected):
    assert cost(USED, ModelSpec(provider=provider, name="m", prices=PRICES | more)) == pytest.approx(expected)


def test_what_is_not_known_has_no_cost():
    assert cost(USED, ModelSpec(name="m")) is None
    assert cost(Efficiency(prompt_tokens=5), ModelSpec(name="m", prices=PRICES)) is None
