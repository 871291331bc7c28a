"""Labs that boot at once on one server do not get in each other's way."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from orchestrator.lab.launch import open_lab
from tests.lab.gns3.support import on_gns3, users_server
from tests.labs import make_task, pings

pytestmark = pytest.mark.gns3

LABS, LINKS = 4, 16


def config(host):
    return "".join(f"interface Gi0/{n}\n ip address 10.0.{n}.{host} 255.255.255.0\n" for n in range(LINKS))


@pytest.mark.parametrize("version", ["2.2", "3.0"])
def test_each_link_joins_its_own_two_ports(version):
    links = [f"R1 Gi0/{n} <-> R2 Gi0/{n}" for n in range(LINKS)]

    def boot(number):
        task = make_task(links, {"R1": config(100), "R2": config(number)})
        return labs.enter_context(open_lab(task, on_gns3(**keys)))

    with users_server(version) as (_, keys), ExitStack() as labs, ThreadPoolExecutor(LABS) as pool:
        for number, lab in enumerate(list(pool.map(boot, range(1, LABS + 1))), 1):
            assert all(pings(lab, "R1", f"10.0.{n}.{number}") for n in range(LINKS))
