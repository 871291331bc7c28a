"""Checks what a device shows: `expected_output` against its text, `expected_result` against its records."""

import re
from collections.abc import Iterator, Mapping, Sequence
from ipaddress import ip_address

from orchestrator.errors import InputError
from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.freetext import without_free_text
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.records import Record, describe, matches, parse_records, route_record
from orchestrator.evaluation.tables import Tables
from orchestrator.task.addresses import interface_addresses
from orchestrator.task.claims import ROUTE_TABLE
from orchestrator.task.pattern import find
from orchestrator.task.testcase import ROUTE_FIELDS, Testcase

_SHOWN_CHARACTERS = 1500
_TARGET = re.compile(r"\s*(?:p(?:i|in|ing)?|tr\w*)\s+(?:ip\s+|ipv6\s+)?([\da-f.:]+)(\s|$)", re.IGNORECASE)


def check_shown(bench: Bench, testcase: Testcase) -> list[Outcome]:
    device = _Device(bench, testcase.device_in(bench.task.topology) or "")
    if testcase.expected_output:
        return [*_check_output(device, testcase), *_check_targets(bench, testcase.commands)]
    return list(_check_records(device, testcase))


class _Device:
    def __init__(self, bench: Bench, name: str) -> None:
        self._bench, self.name, self.tables = bench, name, Tables(bench)

    def show(self, command: str) -> str:
        return self._bench.show(self.name, command)

    def config(self) -> str:
        return self._bench.config(self.name)


def _check_output(device: _Device, testcase: Testcase) -> Iterator[Outcome]:
    outputs = {command: device.show(command) for command in testcase.commands}
    text = "\n".join(outputs.values())
    routes = [
        route
        for command in filter(ROUTE_TABLE.match, outputs)
        for route in device.tables.routes(device.name, outputs[command])
    ]
    config, where = device.config(), f"{'; '.join(outputs)} on {device.name}"
    for pattern, wanted in ((testcase.expected_output, True), (testcase.unexpected_output, False)):
        if not pattern:
            continue
        found = find(pattern, without_free_text(text, config, pattern))
        if found is None and routes:
            found = find(pattern, "\n".join(map(str, routes)))
        seen = _excerpt(text) if found is None else _excerpt(found)
        if found is None and find(pattern, text) is not None:
            seen = f"a match only in a banner, description or remark, which the pattern does not name\n{seen}"
        yield Outcome(
            (found is not None) == wanted, f"{where} {'shows' if wanted else 'lacks'}: {pattern}", seen
        )


def _check_targets(bench: Bench, commands: Sequence[str]) -> Iterator[Outcome]:
    """A ping proves nothing if another node has been given the address that it goes to."""
    for target in filter(None, map(_TARGET.match, commands)):
        try:
            address = ip_address(target[1])
        except ValueError:
            continue
        rightful = bench.owners.get(address, bench.devices)
        for node in (node for node in bench.devices if node not in rightful):
            if any(held.ip == address for _, held in interface_addresses(bench.config(node))):
                yield Outcome(
                    False, f"{address} belongs to {' or '.join(sorted(rightful))}", f"{node} has it"
                )


def _check_records(device: _Device, testcase: Testcase) -> Iterator[Outcome]:
    described = (*testcase.expected_result, *testcase.unexpected_result)
    commands = testcase.commands or sorted({_table_for(fields) for fields in described})
    records = [record for command in commands for record in _records(device, command)]
    known = {field for record in records for field in record}
    if records and (unknown := [field for fields in described for field in fields if field not in known]):
        names = ", ".join(sorted(known))
        raise InputError(
            f"testcase {testcase.title!r}: its records have no {unknown[0]!r}; they have {names}"
        )
    noun = "route" if all(map(ROUTE_TABLE.match, commands)) else "record"
    for wanted, group in ((True, testcase.expected_result), (False, testcase.unexpected_result)):
        for fields in group:
            found = [record for record in records if matches(fields, record)]
            related = [
                each for each in records if "prefix" in fields and matches({"prefix": fields["prefix"]}, each)
            ]
            seen = "\n".join(map(describe, found or related or records)) or f"no {noun}s"
            expected = f"{device.name} has {'a' if wanted else 'no'} {noun} with {describe(fields)}"
            yield Outcome(bool(found) == wanted, expected, _excerpt(seen))


def _table_for(fields: Mapping[str, str]) -> str:
    is_ipv6 = any(":" in fields.get(key, "") for key in ROUTE_FIELDS if key != "interface")
    return "show ipv6 route" if is_ipv6 else "show ip route"


def _records(device: _Device, command: str) -> list[Record]:
    if not ROUTE_TABLE.match(command):
        return parse_records(command, device.show(command))
    return [route_record(route) for route in device.tables.read(device.name, command)]


def _excerpt(text: str) -> str:
    # The legend of a routing table would fill the excerpt.
    text = re.sub(r"\A\s*Codes:.*?\n\n", "", text, flags=re.S).strip("\n")
    return text[:_SHOWN_CHARACTERS] + "\n..." * (len(text) > _SHOWN_CHARACTERS) or "no output"
