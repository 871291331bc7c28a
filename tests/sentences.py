"""Seeded lines drawn from the grammar, so that a new command is tested without being listed anywhere."""

from orchestrator.ios.command import EXEC, GLOBAL, OPAQUE
from orchestrator.ios.grammar import grammar, starts

PORTS = ("GigabitEthernet0/0", "GigabitEthernet0/1")
BASE = """\
ipv6 unicast-routing
interface Loopback0
 ip address 10.255.0.1 255.255.255.255
interface GigabitEthernet0/0
 ip address 10.0.12.1 255.255.255.0
 ipv6 address 2001:db8:12::1/64
"""


def commands(*verdicts, exec_mode=False):
    reachable = {GLOBAL} | {command.enters for command in grammar().position}
    wanted = {EXEC} if exec_mode else reachable
    return [each for each in grammar().position if each.verdict in verdicts and wanted & set(each.modes)]


def sentence(command, random):
    """One line that the command's pattern allows."""
    choices = [atom for each, atom in starts(command.modes[0]) if each is command]
    used, words = [], []
    while choices := [a for a in choices if not a.unsupported and (a.repeats or a not in used)]:
        atom = random.choice(choices)
        used.append(atom)
        words.append(atom.keyword or random.choice(atom.value.examples))
        if atom.ends and random.random() < 0.5:
            break
        choices = atom.follow
    return " ".join(words)


def way_in(command, random, depth=0):
    """Lines that lead from global mode to a mode of the command."""
    modes = [mode for mode in command.modes if mode != EXEC]
    if GLOBAL in modes or depth > 4:
        return []
    mode = random.choice(modes)
    if mode == "interface":
        return [f"interface {random.choice([*PORTS, 'Loopback0'])}"]
    openers = [each for each in commands("implemented", "inert") if each.enters == mode != OPAQUE]
    opener = random.choice(openers)
    return [*way_in(opener, random, depth + 1), sentence(opener, random)]


def paragraph(command, random):
    return [*way_in(command, random), sentence(command, random)]
