"""How a pipeline describes an agent. Paths are relative to the pipeline's folder."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from orchestrator.task.strict import Strict, Text

PromptName = Literal["react", "single-turn", "text-protocol", "task", "nudge", "summary"]
Given = Annotated[Text, Field(min_length=1)]
VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]

# The harness builds these parts of a request itself.
_RESERVED_PARAMS = ("model", "messages", "system", "tools", "stream")


class Prices(Strict):
    """Per million tokens, in any one currency."""

    prompt: float = Field(ge=0)
    completion: float = Field(ge=0, description="Thinking tokens are among these.")
    cached: float | None = Field(default=None, ge=0, description="Prompt tokens read from the cache.")
    cache_write: float | None = Field(default=None, ge=0, description="Prompt tokens written to it.")


class ModelSpec(Strict):
    provider: Literal["openai", "anthropic"] = "openai"
    # Empty when the variable that names it is unset. The agent is then skipped.
    name: Text
    base_url: str = ""
    api_key_env: str | None = None
    params: dict[str, JsonValue] = Field(default_factory=dict)
    prices: Prices | None = None
    timeout: float = Field(default=300, gt=0)
    retries: int = Field(default=5, ge=0, le=100)
    max_concurrent: int | None = Field(default=None, gt=0, le=1024)

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        if not url:
            return url
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write a URL such as http://127.0.0.1:8000/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("the URL is recorded, so it takes no login or query; use api_key_env")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str | None) -> str | None:
        if name is not None and not (name.isascii() and name.isidentifier()):
            raise ValueError("give the name of an environment variable, such as MODEL_KEY, not the key")
        return name

    @field_validator("params")
    @classmethod
    def _not_reserved(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := [name for name in _RESERVED_PARAMS if name in params]:
            raise ValueError(f"the agent sets {', '.join(taken)} itself; remove it from params")
        return params


class Resources(Strict):
    memory_mb: int = Field(default=1024, ge=16)
    cpus: float = Field(default=1, ge=0.01)
    processes: int = Field(default=256, ge=4)


class _Named(Strict):
    name: Given


class ReferenceSpec(_Named):
    kind: Literal["reference"]
    solution: Text | None = None


class NoopSpec(_Named):
    kind: Literal["noop"]


class AnsibleSpec(_Named):
    kind: Literal["ansible"]
    playbook: Given | None = None


class CommandSpec(_Named):
    kind: Literal["command"]
    command: list[Text] = Field(min_length=1)
    env: dict[VariableName, Text] = Field(default_factory=dict)
    model: ModelSpec | None = None
    mcp: bool = False
    ssh: bool = False


class ContainerSpec(_Named):
    kind: Literal["container"]
    image: Given
    command: list[Text] | None = None
    env: dict[VariableName, Text] = Field(default_factory=dict)
    model: ModelSpec | None = None
    mcp: bool = False
    resources: Resources = Resources()


class _ModelAgentSpec(_Named):
    model: ModelSpec
    # True: our command reference. A string: a folder of documents.
    knowledge: bool | Given = False
    prompts: dict[PromptName, Given] = Field(default_factory=dict)
    # An image with netconfbench installed, to run the agent in.
    image: Given | None = None
    resources: Resources = Resources()


class SingleTurnSpec(_ModelAgentSpec):
    kind: Literal["single-turn"]


class ReactSpec(_ModelAgentSpec):
    kind: Literal["react"]
    tools: Literal["native", "text"] = "native"
    summariser: ModelSpec | None = None


BuiltInSpec = SingleTurnSpec | ReactSpec
AgentSpec = Annotated[
    ReferenceSpec | NoopSpec | AnsibleSpec | CommandSpec | ContainerSpec | SingleTurnSpec | ReactSpec,
    Field(discriminator="kind"),
]


def models_of(spec: AgentSpec) -> list[ModelSpec]:
    """The agent's own model first."""
    given = (getattr(spec, "model", None), getattr(spec, "summariser", None))
    return [model for model in given if model is not None]
