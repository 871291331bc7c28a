"""An entry of `agents` that stands for every pair of some models and some styles."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, JsonValue, TypeAdapter, ValidationError, model_validator

from orchestrator.agents.specs import AgentSpec, ModelSpec
from orchestrator.task.strict import Problem, Strict, Text, listed


class LabelledModel(ModelSpec):
    label: Text | None = Field(default=None, description="Stands for the model in its agents' names.")


class Crossing(Strict):
    models: Annotated[tuple[LabelledModel, ...], Field(min_length=1), BeforeValidator(listed)]
    styles: Annotated[
        tuple[str | dict[str, JsonValue], ...],
        Field(min_length=1, description="Each a kind, or an agent without its `model`."),
        BeforeValidator(listed),
    ]

    @model_validator(mode="after")
    def _pairs_are_agents(self) -> Self:
        self.agents()
        return self

    def agents(self) -> list[AgentSpec]:
        """Model by model. Each is named STYLE-MODEL."""
        return [
            self._agent(index, model, model.label or model.name or f"model{number}")
            for number, model in enumerate(self.models, 1)
            for index in range(len(self.styles))
        ]

    def _agent(self, index: int, model: LabelledModel, label: str) -> AgentSpec:
        style = as_agent(self.styles[index])
        if "model" in style:
            raise Problem("a style takes its model from `models`; remove this", "styles", index, "model")
        name = f"{style.get('name') or style.get('kind')}-{label}"
        own = model.model_dump(exclude={"label"}, exclude_unset=True)
        try:
            return TypeAdapter(AgentSpec).validate_python({**style, "name": name, "model": own})
        except ValidationError as error:
            first = error.errors()[0]
            message = f"this is no agent with a model: {first.get('ctx', {}).get('error') or first['msg']}"
            raise Problem(message, "styles", index, *first["loc"][1:]) from None


def as_agent(style: Any) -> dict[str, Any]:
    return style if isinstance(style, dict) else {"kind": style}


def is_crossing(entry: object) -> bool:
    return isinstance(entry, Crossing) or (
        isinstance(entry, dict) and bool({"models", "styles"} & set(entry))
    )
