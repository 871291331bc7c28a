"""After any edits, undos and link flaps, a network has the routes of a fresh boot of the same configs."""

import contextlib
import random

import pytest

from tests.labs import boot, link
from tests.router import histories
from tests.router.histories import LINKS, state

NETWORKS = ["ospf", "isis", "rip", "bgp", "ospf rip bgp"]


def enter(lab, routers, lines):
    """IOS refuses some of the lines after some of the others."""
    for router in routers:
        with contextlib.closing(lab.terminal(router)) as terminal:
            replies = [terminal.send(line) for line in ["configure terminal", *lines, "end"]]
        assert not replies[-1].taken_back, replies[-1].output


def differences(lab, pulled):
    running = {f"R{n}": lab.running_config(f"R{n}") for n in histories.ROUTERS}
    with boot(LINKS, running) as fresh:
        for each in pulled:
            fresh.set_link(link(each), False)
        booted = state(fresh)
        assert not fresh.restarts(), fresh.restarts()
    edited = state(lab)
    return [
        f"{router}, {which}: {line}"
        for router in edited
        for which, ours, theirs in (("only edited", edited, booted), ("only booted", booted, edited))
        for line in sorted(ours[router] - theirs[router])
    ]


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
            found = differences(lab, pulled)
            assert not found, "\n".join(map(str, [*history, *found]))
        assert not lab.restarts(), (lab.restarts(), history)


@pytest.mark.parametrize("network", NETWORKS)
def test_the_routes_follow_from_the_configs(network):
    wander(network, 0, rounds=2)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(1, 11))
@pytest.mark.parametrize("network", NETWORKS)
def test_the_routes_follow_from_the_configs_over_two_thousand_edits(network, seed):
    wander(network, seed, rounds=10)
