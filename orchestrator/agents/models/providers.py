"""What differs between providers on the wire, as data."""

import os
from dataclasses import dataclass

from orchestrator.agents.specs import ModelSpec
from orchestrator.errors import InputError


@dataclass(frozen=True)
class Provider:
    url: str
    key_variable: str
    key_header: str
    key_prefix: str
    # Below the API's version.
    path: str


PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com/v1", "OPENAI_API_KEY", "authorization", "Bearer ", "/chat/completions"
    ),
    "anthropic": Provider("https://api.anthropic.com", "ANTHROPIC_API_KEY", "x-api-key", "", "/messages"),
}


def url_of(spec: ModelSpec) -> str:
    provider = PROVIDERS[spec.provider]
    base = (spec.base_url or provider.url).rstrip("/")
    if spec.provider == "anthropic":
        base = base.removesuffix("/v1") + "/v1"
    return base + provider.path


def key_variable(spec: ModelSpec) -> str | None:
    """A provider's own variable is never sent to another endpoint, unless the pipeline names it."""
    return spec.api_key_env or (None if spec.base_url else PROVIDERS[spec.provider].key_variable)


def key_of(spec: ModelSpec) -> str:
    """Empty for a server of the user's that needs none."""
    variable = key_variable(spec)
    key = os.environ.get(variable, "").strip() if variable else ""
    if not key and not spec.base_url:
        raise InputError(f"model {spec.name!r} has no key: set {variable}, or give your server's base_url")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has")
    return key
