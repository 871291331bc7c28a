import json
import re

import jsonschema
import pytest
import yaml

from orchestrator.pipeline.schemas import MODELS, schema
from orchestrator.task.catalog import shipped_paths
from orchestrator.task.document import parse_data
from tests.pipeline.support import task
from tests.support import ROOT, shared


def published(name):
    return json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())


def check(name, *paths):
    validator = jsonschema.Draft202012Validator(published(name))
    for path in paths:
        validator.validate(parse_data(path.read_text(), path.name))


@pytest.mark.parametrize("name", MODELS)
def test_the_published_schema_is_current(name):
    assert published(name) == schema(name), "run `make schemas`"
    jsonschema.Draft202012Validator.check_schema(published(name))


def test_the_shipped_files_and_the_drafts_example_conform():
    check("task", shared("examples/static-routing.json"), *shipped_paths().values())
    check("pipeline", shared("examples/pipeline.yaml"), *(ROOT / "pipelines").glob("smoke.yaml"))


def test_the_documented_pipeline_conforms():
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/pipelines.md").read_text(), re.DOTALL)[1]
    jsonschema.validate(yaml.safe_load(example), published("pipeline"))


@pytest.mark.parametrize("change", [{"testcases": []}, {"intent": "x"}, {"topology": {"links": []}}])
def test_a_bad_task_does_not_conform(change):
    jsonschema.validate(task(), published("task"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(task(**change), published("task"))
