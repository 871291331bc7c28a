"""Flash, the startup config, and loading a config from a file."""

import re

from orchestrator.ios.command import EXEC, Command, show, unsupported
from orchestrator.ios.values import Value

RUNNING, STARTUP, NULL, FLASH = "running-config", "startup-config", "null:", "flash:/"


def location(text: str) -> str:
    """One of the names above, or FLASH and a file's name. No location is a path of the machine."""
    name = text.lower()
    for known, system in ((RUNNING, "system:"), (STARTUP, "nvram:")):
        if (bare := name.removeprefix(system).lstrip("/")) and known.startswith(bare):
            return known
    if name == NULL:
        return NULL
    if match := re.fullmatch(r"(?:flash0?|bootflash|disk0):/*(\w[\w.-]{0,99})?", text, re.ASCII):
        return FLASH + (match[1] or "")
    raise ValueError(text)


def _remote(text: str) -> str:
    if not re.match(r"(tftp|ftp|scp|sftp|https?|rcp)(:|$)", text, re.IGNORECASE):
        raise ValueError(text)
    return text


WRITE = Command(EXEC, "write [memory]", "Save the running config")
ERASE = Command(EXEC, "(write erase | erase (startup-config | nvram:))", "Erase the startup config")
COPY = Command(EXEC, "copy <source:file> <target:file>", "Copy a file, or merge one into the running config")
REPLACE = Command(
    EXEC,
    "configure replace <source:file> {force | list | ignorecase | nolock | revert trigger (error | "
    "~timer) | ~time}",
    "Make a file the whole running config",
)
DELETE = Command(EXEC, "delete [/force] <file:file>", "Delete a file")
DIR = Command(EXEC, "dir [<file:file>]", "List flash", read_only=True)
MORE = Command(EXEC, "more <file:file>", "Print a file", read_only=True)
VERIFY = Command(EXEC, "verify /md5 <file:file>", "Print a file's checksum", read_only=True)
SHOW_FLASH = show("(flash: | bootflash:)", "List flash")
SHOW_STARTUP = show("(startup-config | configuration)", "The saved configuration")
SHOW_ARCHIVE = show("archive", "Say that there is no archive")
SHOW_DIFFERENCES = show("archive config differences [<old:file> [<new:file>]]", "Compare two configs")
SHOW_INCREMENT = show(
    "archive config incremental-diffs <new:file> [ignorecase]", "What merging a file would add"
)

VALUES = {
    "file": Value("FILE", location, ("flash:/saved.cfg", RUNNING)),
    "url": Value("URL", _remote, ("tftp:",)),
}
COMMANDS = [
    WRITE,
    ERASE,
    COPY,
    REPLACE,
    DELETE,
    DIR,
    MORE,
    VERIFY,
    SHOW_FLASH,
    SHOW_STARTUP,
    SHOW_ARCHIVE,
    SHOW_DIFFERENCES,
    SHOW_INCREMENT,
    *unsupported(EXEC, ["copy [<source:file>] <server:url>"], "Copying to or from a server"),
    *unsupported(EXEC, ["configure (terminal revert | revert | confirm)"], "Timed rollback"),
]
