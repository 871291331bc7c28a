"""How a pipeline describes an agent. Paths are relative to the pipeline's folder."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from orchestrator.task.strict import Problem, Strict, Text, suggestion

PromptName = Literal["react", "single-turn", "text-protocol", "task", "nudge", "summary"]
ApiName = Literal["chat", "responses", "messages"]
Given = Annotated[Text, Field(min_length=1)]
VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]

# The harness builds these parts of a request itself.
_RESERVED_PARAMS = ("model", "messages", "system", "input", "instructions", "tools", "stream")
APIS_OF: dict[str, tuple[ApiName, ...]] = {"openai": ("chat", "responses"), "anthropic": ("messages",)}

# Stands in a program's `command` or `env` for a variable that the harness gives it.
PLACEHOLDER = re.compile(r"\{\{(TASK_PROMPT|(?:ANI|MCP|MODEL|SSH)_[A-Z_]+)\}\}")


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
    api: ApiName = Field(
        default="chat", description="Unless given: `responses` for OpenAI itself, `messages` for Anthropic."
    )
    api_key_env: str | None = None
    params: dict[str, JsonValue] = Field(default_factory=dict)
    prices: Prices | None = None
    stream: bool = Field(default=True, description="Whether a built-in agent asks for a stream.")
    timeout: float = Field(default=600, gt=0, description="Seconds of silence.")
    retries: int = Field(default=6, ge=0, le=100)
    max_concurrent: int | None = Field(default=None, gt=0, le=1024)

    @model_validator(mode="before")
    @classmethod
    def _usual_api(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.get("api"):
            return data
        openai = "chat" if data.get("base_url") else "responses"
        return {**data, "api": "messages" if data.get("provider") == "anthropic" else openai}

    @model_validator(mode="after")
    def _api_of_the_provider(self) -> Self:
        if self.api not in APIS_OF[self.provider]:
            raise Problem(
                f"for the provider {self.provider}, write {' or '.join(APIS_OF[self.provider])}", "api"
            )
        return self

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


class _ProgramSpec(_Named):
    command: list[Text] | None = None
    env: dict[VariableName, Text] = Field(default_factory=dict)
    model: ModelSpec | None = None
    mcp: bool = False
    empty: list[Literal["folder", "home"]] = Field(
        default_factory=list, description="What it gets new and empty, for one trial."
    )
    runs_programs: bool = Field(default=True, description="False if you have taken its shell away.")

    @property
    def placeholders(self) -> set[str]:
        texts = [*(self.command or []), *self.env.values()]
        return {name for text in texts for name in PLACEHOLDER.findall(text)}

    def _needs(self) -> dict[str, str | None]:
        """Each variable that this kind may get, and the key that is missing for it."""
        model, mcp = None if self.model else "a `model`", None if self.mcp else "`mcp: true`"
        return {
            **dict.fromkeys(("TASK_PROMPT", "ANI_SOCKET")),
            **dict.fromkeys(("MODEL_NAME", "MODEL_SOCKET", "MODEL_BASE_URL", "MODEL_TOKEN"), model),
            **dict.fromkeys(("MCP_URL", "MCP_TOKEN", "MCP_CONFIG"), mcp),
        }

    @model_validator(mode="after")
    def _placeholders_are_given(self) -> Self:
        needs = self._needs()
        for name in sorted(self.placeholders):
            if name not in needs:
                raise ValueError(f"there is no placeholder {{{{{name}}}}}; {suggestion(name, needs)}")
            if needs[name]:
                raise ValueError(f"{{{{{name}}}}} needs {needs[name]}")
        return self


class CommandSpec(_ProgramSpec):
    kind: Literal["command"]
    command: list[Text] = Field(min_length=1)
    ssh: bool = False

    def _needs(self) -> dict[str, str | None]:
        return {**super()._needs(), "SSH_LOGINS": None if self.ssh else "`ssh: true`"}


class PythonSpec(_Named):
    kind: Literal["python"]
    function: str = Field(
        description="As module:name. The module is looked for in the pipeline's folder first."
    )
    env: dict[VariableName, Text] = Field(default_factory=dict)
    model: ModelSpec | None = None

    @field_validator("function")
    @classmethod
    def _module_and_name(cls, function: str) -> str:
        module, _, name = function.partition(":")
        if not all(part.isidentifier() for part in (*module.split("."), name)) or module.endswith(".py"):
            raise ValueError("write it as module:name, such as agent:solve for `solve` in agent.py")
        return function


class ContainerSpec(_ProgramSpec):
    kind: Literal["container"]
    image: Given
    loopback: bool = Field(default=False, description="Serve the model and MCP on its own 127.0.0.1 too.")
    provider_tools: bool = Field(default=False, description="Let it use those that the provider runs.")
    resources: Resources = Resources()

    def _needs(self) -> dict[str, str | None]:
        needs = super()._needs()
        for name in ("MODEL_BASE_URL", "MODEL_TOKEN", "MCP_CONFIG"):
            needs[name] = needs[name] or (None if self.loopback else "`loopback: true`")
        return {**needs, "MCP_SOCKET": needs["MCP_URL"]}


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
    ReferenceSpec
    | NoopSpec
    | AnsibleSpec
    | CommandSpec
    | PythonSpec
    | ContainerSpec
    | SingleTurnSpec
    | ReactSpec,
    Field(discriminator="kind"),
]


def models_of(spec: AgentSpec) -> list[ModelSpec]:
    """The agent's own model first."""
    given = (getattr(spec, "model", None), getattr(spec, "summariser", None))
    return [model for model in given if model is not None]


def runs_programs(spec: AgentSpec) -> bool | None:
    """Whether the agent can write and run code of its own, beside calling the ANI."""
    if isinstance(spec, BuiltInSpec | ReferenceSpec | NoopSpec | AnsibleSpec):
        return False
    return getattr(spec, "runs_programs", None)
