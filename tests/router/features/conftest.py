import pytest

from tests.labs import boot, show
from tests.router.features.edge import CONFIGS, KINDS, LINKS


@pytest.fixture(scope="module")
def edge():
    with boot(LINKS, CONFIGS, KINDS) as running:
        yield running


@pytest.fixture
def site(edge):
    """The edge network, put back as it was after each test."""
    yield edge
    show(edge, "R1", "configure replace startup-config force")
