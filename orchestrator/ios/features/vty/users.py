"""Local users and the enable secret."""

import base64
import hashlib
import re

from orchestrator.ios.command import GLOBAL, Command, Parsed, Rejected, Section
from orchestrator.ios.edit import Edit
from orchestrator.ios.tree import Entry

PASSWORD_TEXT = "[<type:0|7>] <text:line@secret>"
_SECRET = "[algorithm-type <algorithm:scrypt|sha256|~md5>] secret"
_SECRET_TEXT = "[<type:0|4|5|8|9>] <text:line@secret>"
_ALPHABET = bytes.maketrans(
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
)
# IOS draws a salt at random. One that never varies makes the same secret the same line in every run.
_SALT = "NetConfBench00"


def _hashed(secret: str, algorithm: str) -> str:
    """IOS's type 8 or type 9."""
    if algorithm == "sha256":
        kind, digest = 8, hashlib.pbkdf2_hmac("sha256", secret.encode(), _SALT.encode(), 20000)
    else:
        kind, digest = 9, hashlib.scrypt(secret.encode(), salt=_SALT.encode(), n=16384, r=1, p=1, dklen=32)
    return f"{kind} ${kind}${_SALT}${base64.b64encode(digest).translate(_ALPHABET).decode().rstrip('=')}"


def without_clear_type(edit: Edit, parsed: Parsed) -> Parsed:
    ambiguous = re.match(r"[07]\s", parsed.args.get("text", ""))
    return parsed.without("type") if parsed.args.get("type") == "0" and not ambiguous else parsed


def _hide(edit: Edit, parsed: Parsed) -> Parsed:
    args = parsed.args
    if edit.negated or "secret" not in args or args.get("type", "0") != "0":
        return parsed
    head = parsed.without("algorithm-type", "algorithm", "type", "text").text
    return edit.reparse(f"{head} {_hashed(args['text'], args.get('algorithm', 'scrypt'))}")


def _credential(line: Parsed) -> str:
    return line.without("username", "name", "privilege", "level").text


def _store_user(edit: Edit, parsed: Parsed) -> Entry | None:
    """A later line for a user changes only what it names."""
    lines = [parsed, *([edit.block.entries[parsed.key].parsed] if parsed.key in edit.block.entries else [])]
    if {"password", "secret"} <= {word for line in lines for word in line.args}:
        raise Rejected(
            "ERROR: Can not have both a user password and a user secret.\nPlease choose one or the other."
        )
    level = next((line.args["level"] for line in lines if "level" in line.args), 1)
    if "password" in parsed.args and "type" not in parsed.args:
        lines[0] = edit.reparse(f"{parsed.without('text').text} 0 {parsed.args['text']}")
    credential = next(filter(None, map(_credential, lines)), "")
    privilege = f"privilege {level}" if level != 1 else ""
    return edit.store(edit.reparse(f"username {parsed.args['name']} {privilege} {credential}"))


def _enable(pattern: str, rank: int) -> Command:
    def prepare(edit: Edit, parsed: Parsed) -> Parsed:
        plain = parsed.without("level", "number") if parsed.args.get("number") == 15 else parsed
        return _hide(edit, plain) if "secret" in parsed.args else without_clear_type(edit, plain)

    return Command(GLOBAL, f"enable {pattern}", "Guard privileged mode", "inert", rank=rank, prepare=prepare)


USERNAME = Command(
    GLOBAL,
    "username <name:word> ^ [privilege <level:0-15>] "
    f"[nopassword | password {PASSWORD_TEXT} | {_SECRET} {_SECRET_TEXT} "
    "| ~access-class | ~autocommand | ~view]",
    "Define a local user",
    rank=Section.USERNAME,
    prepare=_hide,
    store=_store_user,
)

COMMANDS = [
    USERNAME,
    _enable(f"{_SECRET} [level <number:1-15>] ^ {_SECRET_TEXT}", Section.HOSTNAME + 50),
    _enable(f"password [level <number:1-15>] ^ {PASSWORD_TEXT}", Section.HOSTNAME + 51),
]
