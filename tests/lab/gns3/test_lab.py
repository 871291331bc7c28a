import pytest

from orchestrator.lab.gns3.server import sharing
from tests.lab.conformance import Conformance
from tests.lab.gns3.support import engine, host, node_container, on_gns3, users_server

pytestmark = pytest.mark.gns3


class OnGns3(Conformance):
    @pytest.fixture
    def inspect(self):
        return lambda lab, device: host(node_container(lab, device))


@pytest.mark.gns3_core
class TestOurOwnServer(OnGns3):
    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        engine()
        with sharing(on_gns3().gns3):
            yield on_gns3()

    def test_it_is_version_2_2(self, lab):
        assert "GNS3 2.2." in lab.describe().router


class TestUsersServerOfVersion3(OnGns3):
    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        with users_server("3.0") as (_, keys):
            yield on_gns3(**keys)

    def test_it_is_version_3(self, lab):
        assert "GNS3 3.0." in lab.describe().router
