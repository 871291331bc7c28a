"""AS numbers, communities, and the regular expressions that match them."""

import re
import string
from ipaddress import IPv4Address

from orchestrator.ios.values import ALL_ONES, Value

INTERNET, GSHUT = 0, 0xFFFF0000
WELL_KNOWN = {
    INTERNET: "internet",
    GSHUT: "gshut",
    0xFFFFFF01: "no-export",
    0xFFFFFF02: "no-advertise",
    0xFFFFFF03: "local-AS",
}
_HALF = 0xFFFF
_MAX_REGEX = 255
_PATH_ALPHABET = string.digits + " ,{}()"
_COMMUNITY_ALPHABET = string.digits + " :" + string.ascii_letters + "-"
_REGEX_PART = re.compile(r"\\.|\[\^?\]?[^\]]*\]|.")


def _halves(text: str, separator: str) -> int:
    """A 32-bit number, written whole or as two halves."""
    if not re.fullmatch(rf"[0-9]{{1,10}}|[0-9]{{1,5}}[{separator}][0-9]{{1,5}}", text):
        raise ValueError(text)
    high, _, low = text.rpartition(separator)
    number = int(high or 0) << 16 | int(low)
    if number > ALL_ONES or (high and int(low) > _HALF):
        raise ValueError(text)
    return number


def as_number(text: str) -> int:
    if not (number := _halves(text, ".")):
        raise ValueError(text)
    return number


def community(text: str) -> int:
    named = [number for number, name in WELL_KNOWN.items() if name.lower().startswith(text.lower())]
    return named[0] if len(named) == 1 else _halves(text, ":")


def community_text(number: int) -> str:
    return WELL_KNOWN.get(number) or f"{number >> 16}:{number & _HALF}"


def _extended_community(text: str) -> str:
    if not (match := re.fullmatch(r"([0-9.]{1,15}):([0-9]{1,10})", text)):
        raise ValueError(text)
    owner = IPv4Address(match[1]) if match[1].count(".") > 1 else as_number(match[1])
    if int(match[2]) > (ALL_ONES if int(owner) <= _HALF and isinstance(owner, int) else _HALF):
        raise ValueError(text)
    return f"{owner}:{int(match[2])}"


def posix_regex(text: str, *, communities: bool = False) -> str:
    """IOS's expression as FRR reads one, from a fixed set of characters. Raises ValueError.

    Both take `_` for a delimiter, but FRR makes it a group, and reads braces as a count.
    """
    alphabet = _COMMUNITY_ALPHABET if communities else _PATH_ALPHABET
    parts: list[str] = []
    # For each of IOS's groups, its number in FRR.
    groups: list[int] = []
    for part in _REGEX_PART.findall(text):
        if part == "(":
            groups.append(parts.count("(") + parts.count("_") + 1)
        if re.fullmatch(r"\\[1-9]", part):
            if int(part[1]) > len(groups) or groups[int(part[1]) - 1] > 9 or "|" in text:
                raise ValueError(text)
            parts.append(f"\\{groups[int(part[1]) - 1]}")
        else:
            parts.append(part if part in "_^$|()*+?." else _character_class(part, alphabet))
    translated = "".join(parts)
    if "(?" in translated or len(text) > _MAX_REGEX:
        raise ValueError(text)
    try:
        re.compile(translated.replace("_", "( )"))
    except re.error:
        raise ValueError(text) from None
    return translated


def _character_class(part: str, alphabet: str) -> str:
    if part in ("[", "\\"):
        raise ValueError(part)
    if part.startswith("["):
        body = part[1:-1].removeprefix("^")
        spans = re.findall(r"(.)(?:-(.))?", body)
        inside = {each for each in alphabet for low, high in spans if low <= each <= (high or low)}
        members = "".join(each for each in alphabet if (each in inside) != part.startswith("[^"))
    else:
        members = part[-1] if part[-1] in alphabet else ""
    # No path or community holds a question mark, so that class matches nothing.
    return members if len(members) == 1 and members.isalnum() else f"[{members or '?'}]"


def _regex(text: str) -> str:
    bare = text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' else text
    posix_regex(bare)
    return bare


def _metric_change(text: str) -> str:
    if not re.fullmatch(r"[+-][0-9]{1,9}", text):
        raise ValueError(text)
    return f"{text[0]}{int(text[1:])}"


VALUES = {
    "as": Value("<1-4294967295>", as_number, ("65001", "65002", "100")),
    "community": Value("aa:nn", community, ("65001:100", "no-export"), community_text),
    "extended-community": Value("ASN:nn", _extended_community, ("65001:1",)),
    "regex": Value("LINE", _regex, ("^$", "_65002_"), span="rest", free=True),
    "metric-change": Value("+/-<metric>", _metric_change, ("+10", "-5")),
}
