import contextlib

import pytest

from tests.evaluation.networks import CONFIGS, KINDS, LINKS
from tests.labs import boot, configure


@pytest.fixture(scope="package")
def lab():
    with boot(LINKS, CONFIGS, KINDS) as diamond:
        yield diamond


@pytest.fixture
def change(lab):
    """Configure a device for one test. The lab is shared, so each change comes with its undoing."""
    with contextlib.ExitStack() as stack:

        def apply(device, text, undo):
            stack.callback(configure, lab, device, undo)
            configure(lab, device, text)

        yield apply
