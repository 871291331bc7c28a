"""Whatever way leads to a config, a router ends up as if it had booted with it."""

import contextlib
import random
import re

import pytest

from orchestrator.ios.features.bgp import family, neighbors, process
from orchestrator.ios.features.policy import attribute_lists, clauses, prefix_list
from tests.labs import show
from tests.router.features.bgp.network import network
from tests.sentences import sentence

HEAD = "router bgp 65001"
R1 = f"""
ip route 10.9.0.0 255.255.255.0 Null0
route-map ALPHA permit 10
route-map beta-2 permit 10
{HEAD}
 bgp router-id 10.1.0.1
 neighbor ALPHA peer-group
 neighbor 10.0.12.2 remote-as 65002
 neighbor 10.0.13.3 remote-as 65001
 network 10.9.0.0 mask 255.255.255.0
"""
OTHERS = {
    2: "router bgp 65002\n neighbor 10.0.12.1 remote-as 65001\n redistribute connected",
    3: "router bgp 65001\n neighbor 10.0.13.1 remote-as 65001\n redistribute connected",
}
# These mostly keep the sessions down, and leave little to compare, so half of the seeds go without.
SPOILERS = (
    "remote-as|peer-group|inherit|shutdown|password|local-as|update-source|timers|ttl-sec|confed|maximum-pre"
)
PLACES = [
    ([HEAD], [*neighbors.COMMANDS, *neighbors.COMMANDS, *process.COMMANDS, *family.COMMANDS]),
    (["route-map ALPHA permit 10"], clauses.SETS),
    (["route-map beta-2 permit 5"], clauses.COMMANDS),
    ([], [*prefix_list.ENTRY.values(), *attribute_lists.COMMUNITY_LISTS, attribute_lists.AS_PATHS]),
]


def random_lines(chance, spoilers):
    while True:
        way, commands = chance.choices(PLACES, (6, 1, 1, 1))[0]
        command = chance.choice(commands)
        fits = way != [HEAD] or "router bgp" in command.modes
        if fits and command.verdict == "implemented":
            peer = chance.choice(["10.0.12.2", "10.0.13.3", *([] if spoilers else ["ALPHA"])])
            line = re.sub(r"^neighbor \S+", f"neighbor {peer}", sentence(command, chance))
            if not spoilers or not re.search(spoilers, line):
                return [*way, line]


def tables(lab):
    texts = (
        show(lab, device, command) for device in ("R1", "R2", "R3") for command in ("sh ip bgp", "sh ip ro")
    )
    return [re.sub(r"version is \d+|\d\d:\d\d:\d\d", "", text) for text in texts]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 16))])
def test_a_changed_router_is_like_one_booted_with_its_config(seed):
    chance, history = random.Random(seed), []
    with network("12 13", {1: R1, **OTHERS}) as lab:
        for _ in range(5):
            lab.settle()
            history += [random_lines(chance, "" if seed % 2 else SPOILERS) for _ in range(8)]
            undone = [[*way, f"no {line}"] for *way, line in chance.sample(history, 4)]
            with contextlib.closing(lab.terminal("R1")) as terminal:
                for lines in (*history[-8:], *undone):
                    for line in ("configure terminal", *lines):
                        terminal.send(line)
                terminal.send("end")
        config, changed = lab.running_config("R1"), tables(lab)
    with network("12 13", {1: config, **OTHERS}) as lab:
        assert tables(lab) == changed, config
