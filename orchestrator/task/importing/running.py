"""A folder of running configs."""

import re
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.task.document import read_text
from orchestrator.task.importing.network import Network

_HOSTNAME = re.compile(r"^hostname +(\S+)", re.MULTILINE)
# What a terminal's log holds beside the config: the command, the pager's prompt and its backspaces.
_TERMINAL_NOISE = re.compile(r"^\S+[#>] ?(sh\w* .*)?$| ?--More-- ?[\x08 ]*\x08| ?--More-- ?", re.MULTILINE)


def read_config(path: Path) -> str | None:
    """None if the file is not an IOS config."""
    text = _TERMINAL_NOISE.sub("", read_text(path))
    is_other = re.search(r"^frr (version|defaults)|^ ip address [\d.]+/\d", text, re.MULTILINE)
    return text if re.search(r"^(hostname|interface) +\S+ *$", text, re.MULTILINE) and not is_other else None


def configs_in(folder: Path, notes: list[str]) -> dict[str, str]:
    """By hostname, or for want of one by file name."""
    found: dict[str, str] = {}
    for path in sorted(folder.rglob("*")):
        if not path.is_file() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        try:
            text = read_config(path)
        except InputError as error:
            notes.append(f"skipped {error}")
            continue
        hostname = _HOSTNAME.search(text or "")
        name = hostname[1] if hostname and hostname[1] != "Router" else path.stem
        if text is None:
            notes.append(f"skipped {path}: it is not an IOS config")
        elif name in found:
            notes.append(f"skipped {path}: an earlier file is also the config of {name}")
        else:
            found[name] = text
    return found


def read_folder(folder: Path) -> Network:
    network = Network(folder.resolve().name)
    for name, text in configs_in(folder, network.notes).items():
        network.add(name, "router", text)
    if not network.kinds:
        raise InputError(
            "\n".join(
                [f"{folder} holds no IOS config, GNS3 project or containerlab file", *network.notes[:5]]
            )
        )
    return network
