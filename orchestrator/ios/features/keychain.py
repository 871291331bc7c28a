"""Key chains, and the secrets of the routing protocols."""

import re
from dataclasses import dataclass

from orchestrator.ios.command import GLOBAL, Command, Mode, Section, show, unsupported
from orchestrator.ios.tree import Config, Entry

_CHAIN, _KEY = "key chain", "key chain key"
_TYPE_7 = b"dsfd;kfoA,.iyewrkldJKDHSUBsgvca69834ncxv9873254k;fg87"
# For the pattern of any command that takes a secret.
ENCRYPTION = "[<encryption:0|7>]"


@dataclass(frozen=True)
class Key:
    number: int
    text: str
    algorithm: str = "md5"


def plain_text(text: str, encryption: str | None) -> str:
    """Type 7 hides a secret behind a fixed pad."""
    if encryption != "7" or not re.fullmatch(r"[0-9]{2}(?:[0-9A-Fa-f]{2})+", text):
        return text
    hidden = enumerate(bytes.fromhex(text[2:]), int(text[:2]))
    return bytes(byte ^ _TYPE_7[index % len(_TYPE_7)] for index, byte in hidden).decode(errors="replace")


def secret_of(entry: Entry | None) -> str:
    return plain_text(entry.args["secret"], entry.args.get("encryption")) if entry else ""


def keys_of(config: Config, name: str) -> list[Key]:
    """The usable keys of a chain, lowest number first."""
    chain = config.entries.get(("key", "chain", name))
    return [
        Key(key.args["number"], secret_of(key.one(STRING)), key.value(ALGORITHM, "algorithm", "md5"))
        for key in (chain.all(KEY) if chain else [])
        if key.has(STRING)
    ]


CHAIN = Command(
    GLOBAL,
    "key chain <name:word@key-chain>",
    "Configure a key chain",
    enters=_CHAIN,
    rank=Section.KEY_CHAIN,
)
KEY = Command(
    _CHAIN,
    "key <number:0-2147483647@key>",
    "Configure a key",
    enters=_KEY,
    sort=lambda entry: (entry.args["number"],),
)
STRING = Command(_KEY, f"key-string ^ {ENCRYPTION} <secret:line>", "Set the key's secret")
ALGORITHM = Command(
    _KEY,
    "cryptographic-algorithm ^ <algorithm:md5|hmac-sha-1|hmac-sha-256|hmac-sha-384|hmac-sha-512>",
    "Set the key's hash",
)
SHOW_CHAINS = show("key chain [<name:word>]", "Key chains and their keys")

MODES = [Mode(_CHAIN, "config-keychain"), Mode(_KEY, "config-keychain-key")]
COMMANDS = [
    CHAIN,
    KEY,
    STRING,
    ALGORITHM,
    SHOW_CHAINS,
    # Without a `key` of its own, the mode would read `key 2` as short for `key-string 2`.
    *unsupported(_KEY, ["key config-key"], "Encrypting stored keys"),
    *unsupported(_KEY, ["accept-lifetime", "send-lifetime"], "A key's lifetime", harmless_no=True),
]
