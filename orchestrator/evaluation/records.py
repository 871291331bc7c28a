"""Records parsed from `show` output, and when one has the fields that a testcase gives."""

import contextlib
from collections.abc import Mapping
from ipaddress import ip_interface

from orchestrator.errors import InputError
from orchestrator.evaluation.routes import PROTOCOLS, Route
from orchestrator.ios.names import interface_name
from orchestrator.task.testcase import ROUTE_FIELDS

# A field may hold several values, such as an interface's addresses.
Record = Mapping[str, str | list[str]]

_PROTOCOL_NAMES = {code.lower(): name for code, name in PROTOCOLS.items()} | {
    "is-is": "isis",
    "ospfv3": "ospf",
}


def route_record(route: Route) -> Record:
    values = {field: getattr(route, field) for field in ROUTE_FIELDS}
    return {field: "" if value is None else str(value) for field, value in values.items()}


def parse_records(command: str, output: str) -> list[Record]:
    """By the TextFSM template that ntc-templates has for the command."""
    from ntc_templates.parse import ParsingException, parse_output
    from textfsm import TextFSMError

    if not output.strip() or output.lstrip().startswith(("%", "^")):
        return []
    try:
        records: list[Record] = parse_output("cisco_ios", command.split("|")[0].strip().lower(), output)
    except (ParsingException, TextFSMError) as error:
        raise InputError(
            f"the output of {command!r} cannot be parsed; use expected_output: {error}"
        ) from None
    return records


def matches(fields: Mapping[str, str], record: Record) -> bool:
    def has(field: str, wanted: str) -> bool:
        held = record.get(field, [])
        return plain(field, wanted) in (
            plain(field, each) for each in ([held] if isinstance(held, str) else held)
        )

    return all(has(field, wanted) for field, wanted in fields.items())


def describe(record: Record) -> str:
    return ", ".join(f"{field} {value}" for field, value in record.items() if value)


def plain(field: str, value: str) -> str:
    """One spelling for an address, an interface or a word."""
    value = " ".join(str(value).split())
    if field == "protocol":
        return _PROTOCOL_NAMES.get(value.lower(), value.lower())
    with contextlib.suppress(ValueError):
        return str(ip_interface(value.replace(" ", "/")))
    with contextlib.suppress(ValueError):
        return interface_name(value)
    return value.lower()
