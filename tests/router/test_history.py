"""After any edits, undos and link flaps, a network has the routes of a fresh boot of the same configs."""

import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.lab.embedded import inside
from tests.labs import boot, link, show
from tests.router import histories
from tests.router.histories import LINKS, NETWORK, differences, enter

NETWORKS = ["ospf", "isis", "rip", "bgp", "ospf rip bgp", "processes", "vrf", "switched", "overlay"]


def wander(network, seed, rounds, edits=4):
    chance, protocols = random.Random(f"{network} {seed}"), network.split()
    undos, pulled, history = [], set(), []
    with boot(LINKS, histories.configs(protocols)) as lab:
        for _ in range(rounds):
            for _ in range(edits):
                assert lab.settle(), history
                if chance.random() < 0.2:
                    cable = min(pulled, default=chance.choice(LINKS))
                    pulled ^= {cable}
                    history.append(("pull" if pulled else "plug", cable))
                    lab.set_link(link(cable), not pulled)
                    continue
                if chance.random() < len(undos) / 10:
                    history.append(undos.pop(chance.randrange(len(undos))))
                else:
                    routers, lines, undo = histories.edit(protocols, chance)
                    history.append((routers, lines))
                    undos.append((routers, undo))
                enter(lab, *history[-1])
            found = differences(lab, NETWORK, pulled)
            assert not found, "\n".join(map(str, [*history, *found]))
        assert not lab.restarts(), (lab.restarts(), history)


@pytest.mark.parametrize("network", NETWORKS)
def test_the_routes_follow_from_the_configs(network):
    wander(network, 0, rounds=1 if network in ("processes", "vrf", "switched", "overlay") else 2)


def backbone_age(lab, router="R1"):
    """How long the router has had R2 for a neighbour, in seconds."""
    text = show(lab, router, "show ip ospf neighbor Gi0/2 detail")
    hours, minutes, seconds = map(int, re.search(r"up for (\d+):(\d+):(\d+)", text).groups())
    return 3600 * hours + 60 * minutes + seconds


SUMMARY = "summary-address 192.168.0.0 255.255.0.0"
IN_PLACE = {
    "summaries": [
        SUMMARY,
        f"{SUMMARY} tag 5; redistribute static subnets metric 7",
        f"{SUMMARY} not-advertise",
        f"no {SUMMARY}",
    ],
    "distances": [
        "distance 90; distance ospf external 95",
        "no distance 90; no distance ospf",
    ],
}


@pytest.mark.parametrize("kind", IN_PLACE)
def test_ospf_keeps_its_adjacencies_through_a_change_of(kind):
    configs = {
        router: f"{text}\n redistribute static subnets"
        for router, text in histories.configs(["ospf"]).items()
    }
    with boot(LINKS, configs) as lab:
        born = -backbone_age(lab) + lab.now()
        for text in IN_PLACE[kind]:
            enter(lab, ["R1"], ["router ospf 1", *text.split("; ")])
            assert not differences(lab, NETWORK), text
            assert -backbone_age(lab) + lab.now() < born + 10, text
        assert not lab.restarts()


AREA_TYPES = [
    "area 1 nssa",
    "area 1 nssa default-information-originate; area 1 default-cost 7",
    "no area 1 nssa; area 1 stub no-summary",
    "no area 1 stub no-summary; area 1 default-cost 3",
    "no area 1 stub; area 1 nssa no-summary",
    "no area 1 nssa",
]


@pytest.mark.parametrize(
    "changes", [AREA_TYPES[0:3:2], pytest.param(AREA_TYPES, marks=pytest.mark.long)], ids=["some", "all"]
)
def test_the_backbone_keeps_its_adjacencies_while_an_area_changes_type(changes):
    more = "\n redistribute static subnets\n area 1 range 10.255.0.4 255.255.255.254"
    with boot(LINKS, {name: text + more for name, text in histories.configs(["ospf"]).items()}) as lab:
        born = -backbone_age(lab) + lab.now()
        for text in changes:
            enter(lab, ["R1", "R3", "R4", "R5"], ["router ospf 1", *text.split("; ")])
            found = differences(lab, NETWORK)
            assert not found, "\n".join([text, *found])
            assert -backbone_age(lab) + lab.now() < born + 10, text
        assert not lab.restarts()


@pytest.mark.parametrize("kind", ["stub", "nssa"])
def test_the_border_routers_alone_stop_and_start_summaries_with_a_new_default_cost(kind):
    configs = {name: f"{text}\n area 1 {kind}" for name, text in histories.configs(["ospf"]).items()}
    with boot(LINKS, configs) as lab:
        for no, cost in (("", 9), ("no ", 4)):
            assert lab.settle()
            lines = [f"{no}area 1 {kind} no-summary", f"area 1 default-cost {cost}"]
            enter(lab, ["R1", "R3"], ["router ospf 1", *lines])
            assert not differences(lab, NETWORK), lines


def test_an_area_hears_of_costs_that_changed_while_its_border_router_was_away():
    configs = {name: f"{text}\n area 1 stub" for name, text in histories.configs(["ospf"]).items()}
    changes = ["interface Gi0/1", "ip ospf cost 8", "router ospf 1", "area 1 default-cost 3"]
    with boot(LINKS, configs) as lab:
        for lines in (["router ospf 1", "no area 1 stub"], changes, ["router ospf 1", "area 1 stub"]):
            assert lab.settle()
            enter(lab, ["R3"], lines)
        assert not differences(lab, NETWORK)


def test_a_range_that_goes_gives_way_to_a_host_with_its_address():
    with boot(LINKS, histories.configs(["ospf"])) as lab:
        for no in ("", "no "):
            enter(lab, ["R1", "R3"], ["router ospf 1", f"{no}area 1 range 10.255.0.4 255.255.255.254"])
            table = show(lab, "R2", "show ip route")
            assert ("10.255.0.4/31" in table, "10.255.0.4/32" in table) == (not no, bool(no))


def test_another_border_router_translates_while_the_highest_is_cut_off_from_its_nssa():
    configs = {name: f"{text}\n area 1 nssa" for name, text in histories.configs(["ospf"]).items()}
    configs["R5"] += "\n redistribute static subnets"
    with boot(LINKS, configs | {"R2": histories.configs(["ospf"])["R2"]}) as lab:
        for up in (False, True):
            assert lab.settle()
            lab.set_link(link("R3 Gi0/4 <-> R4 Gi0/3"), up)
            translated = show(lab, "R2", "show ip ospf database external")
            assert ("Advertising Router: 10.255.0.1" in translated) != up
            assert "192.168.5.0/24" in show(lab, "R3", "show ip route")


@pytest.mark.parametrize("origin", ["R1", "R5"])
def test_a_border_router_that_is_cut_off_from_its_nssa_forgets_the_routes_from_there(origin):
    configs = {name: f"{text}\n area 1 nssa" for name, text in histories.configs(["ospf"]).items()}
    configs[origin] += "\n redistribute static subnets"
    cable, prefix = link("R3 Gi0/4 <-> R4 Gi0/3"), f"192.168.{origin[1]}.0/24"
    with boot(LINKS, configs | {"R2": histories.configs(["ospf"])["R2"]}) as lab:
        assert lab.settle()
        born = lab.now() - backbone_age(lab, "R3")
        lab.set_link(cable, False)
        assert prefix in show(lab, "R3", "show ip route")
        enter(lab, [origin], ["router ospf 1", "no redistribute static"])
        assert [each for each in ("R2", "R3") if prefix in show(lab, each, "show ip route")] == []
        assert lab.now() - backbone_age(lab, "R3") < born + 10
        lab.set_link(cable, True)
        assert not differences(lab, NETWORK)


def test_an_nssas_forwarding_address_is_the_loopback_however_late_zebra_answers():
    configs = {name: f"{text}\n area 1 nssa" for name, text in histories.configs(["ospf"]).items()}
    configs["R5"] += "\n redistribute static subnets"
    with boot(LINKS, configs | {"R2": histories.configs(["ospf"])["R2"]}) as lab:
        assert lab.settle()
        zebras, done = inside.daemons(lab, "zebra"), threading.Event()

        def starve():
            while not done.is_set():
                for act, seconds in ((psutil.Process.suspend, 0.2), (psutil.Process.resume, 0.01)):
                    for zebra in zebras:
                        act(zebra)
                    time.sleep(seconds)

        with ThreadPoolExecutor(1) as pool:
            pool.submit(starve)
            try:
                enter(lab, ["R5"], ["router ospf 1", "router-id 10.255.0.55"])
            finally:
                done.set()
        held = show(lab, "R5", "show ip ospf database nssa-external")
        assert re.findall(r"Router: 10.255.0.55\n.*?Forward Address: (\S+)", held, re.S) == ["10.255.0.5"]


def test_a_network_settles_while_ospf_refreshes_what_it_sent_half_an_hour_ago():
    process = "router ospf 1\n network 10.0.0.0 0.0.0.3 area 0\n redistribute static subnets\n"
    port = "interface Gi0/0\n ip address 10.0.0.{} 255.255.255.252\n no shutdown\n"
    rip = "router rip\n version 2\n network 10.0.0.0\n redistribute static"
    with boot(["R1 Gi0/0 <-> R2 Gi0/0"], {f"R{n}": port.format(n) + process + rip for n in (1, 2)}) as lab:
        assert lab.settle()
        for number in range(90):
            enter(lab, ["R1"], [f"ip route 192.168.{number}.0 255.255.255.0 Null0"])
            lab.wait(20)
        assert lab.settle()
        assert "192.168.89.0" in show(lab, "R2", "show ip route")


def test_isis_forgets_a_route_that_went_while_it_was_not_redistributed():
    with boot(LINKS, histories.configs(["isis"])) as lab:
        on, off = (["router isis", f"{no}redistribute static ip"] for no in ("", "no "))
        for lines in (on, off, ["no ip route 192.168.2.0 255.255.255.0 Null0"], on):
            assert lab.settle()
            enter(lab, ["R2"], lines)
        assert "192.168.2.0" not in show(lab, "R1", "show ip route")


def test_a_port_moves_into_a_new_totally_stubby_area_in_one_call():
    area = ["router ospf 1", "area 2 stub no-summary", "area 2 range 10.2.0.0 255.255.0.0"]
    move = ["no network 10.2.3.0 0.0.0.255 area 0", "network 10.2.3.0 0.0.0.255 area 2"]
    with boot(LINKS, histories.configs(["ospf"])) as lab:
        assert lab.settle()
        enter(lab, ["R2", "R3"], [*area, *move, "redistribute static subnets"])
        assert not differences(lab, NETWORK)
        assert not lab.restarts()


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("network", NETWORKS)
def test_the_routes_follow_from_the_configs_over_two_thousand_edits(network, seed):
    wander(network, seed, rounds=10)
