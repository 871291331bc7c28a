"""The whole grammar: the COMMANDS, MODES and VALUES of each module under `features`."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from orchestrator.ios.command import GLOBAL, OPAQUE, Command, Mode
from orchestrator.ios.pattern import Atom, compile_pattern
from orchestrator.ios.values import VALUES, Value

_PACKAGE = "orchestrator.ios.features"


@dataclass(frozen=True)
class Grammar:
    features: dict[str, list[Command]]
    modes: dict[str, Mode]
    values: dict[str, Value]
    # Independent of the order of imports, so that a running config is the same in every process.
    position: dict[Command, int]


def modules_of(package: str) -> Iterator[ModuleType]:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        yield importlib.import_module(module.name)


@cache
def grammar() -> Grammar:
    by_feature: dict[str, list[Command]] = defaultdict(list)
    modes = {GLOBAL: Mode(GLOBAL, "config"), OPAQUE: Mode(OPAQUE, "config-sub")}
    values = dict(VALUES)
    for module in modules_of(_PACKAGE):
        feature = module.__name__.removeprefix(f"{_PACKAGE}.").partition(".")[0]
        by_feature[feature] += getattr(module, "COMMANDS", ())
        modes |= {mode.name: mode for mode in getattr(module, "MODES", ())}
        values |= getattr(module, "VALUES", {})
    commands = [command for some in by_feature.values() for command in some]
    return Grammar(dict(by_feature), modes, values, {command: i for i, command in enumerate(commands)})


@cache
def starts(mode: str) -> list[tuple[Command, Atom]]:
    """Each command of a mode, with each atom that it can start with."""
    return [
        (command, atom)
        for command in grammar().position
        if mode in command.modes
        for atom in compile_pattern(command.pattern, grammar().values)
    ]
