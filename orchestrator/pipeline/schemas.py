"""The published JSON Schemas, made from the models. `make schemas` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from orchestrator.pipeline.model import Pipeline
from orchestrator.results.model import Results
from orchestrator.task.model import Task

MODELS: dict[str, type[BaseModel]] = {"task": Task, "pipeline": Pipeline, "results": Results}


def schema(name: str) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **MODELS[name].model_json_schema()}


if __name__ == "__main__":
    for name in MODELS:
        Path(sys.argv[1], f"{name}.schema.json").write_text(json.dumps(schema(name), indent=1) + "\n")
