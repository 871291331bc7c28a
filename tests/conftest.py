import pytest
from hypothesis import HealthCheck, settings

# So that an assertion that fails in one of these shows its values.
pytest.register_assert_rewrite(
    "tests.agents.support",
    "tests.agents.wire",
    "tests.labs",
    "tests.ladder.support",
    "tests.live",
    "tests.pipeline.support",
    "tests.router.features.edge",
    "tests.router.histories",
    "tests.task.importing.support",
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
