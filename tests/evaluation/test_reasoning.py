import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from orchestrator.errors import InputError
from orchestrator.evaluation import embedding, reasoning
from orchestrator.evaluation.embedding import EmbeddingSettings
from orchestrator.evaluation.reasoning import score_reasoning
from tests.support import ROOT, need
from tests.task.samples import sample_task, task_data

RIGHT = task_data()["ground_truth_configs"][0]["reasoning"]
PREAMBLE = "Let me first think about what kind of request this is, and how best to be of help. " * 15


@pytest.fixture(scope="module")
def model():
    try:
        return embedding.encoder(EmbeddingSettings())
    except InputError as error:
        need(False, f"the embedding model: {error}")


def test_the_closest_solution_counts_and_no_reasoning_is_no_score(model):
    other = {"solution_id": "other", "configs": {"R1": ["!"]}, "reasoning": "Run OSPF on both routers."}
    task = sample_task(ground_truth_configs=[other, *task_data()["ground_truth_configs"]])
    assert score_reasoning(task, RIGHT) == reasoning.ReasoningScore(pytest.approx(1), "next-hop")
    assert score_reasoning(task, "Use OSPF everywhere. \ud800").solution == "other"
    assert score_reasoning(task, " ") is None
    assert score_reasoning(sample_task(ground_truth_configs=[]), RIGHT) is None


def test_the_end_of_a_long_trace_counts(model):
    assert model.count_tokens(PREAMBLE) > model.window
    right, recipe = (
        score_reasoning(sample_task(), PREAMBLE + end * 8).score
        for end in (RIGHT, "Knead the dough and leave it to rise for an hour in a warm place. ")
    )
    assert right > recipe + 0.3


def test_no_chunk_is_longer_than_the_model_reads(model):
    chunks = reasoning._chunks(model, "10.1.2.3," * 500 + PREAMBLE)
    assert max(map(model.count_tokens, chunks)) <= model.window - 2


def test_a_missing_model_is_reported_with_its_cure_and_not_downloaded(tmp_path):
    code = "from orchestrator.evaluation.embedding import require; require()"
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert "is not on this machine. With a network, run" in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_runtime_leaves_no_telemetry_behind(model, tmp_path):
    code = (
        "from orchestrator.evaluation.embedding import *\n"
        "encoder(EmbeddingSettings(model=input(), runtime='onnx'))"
    )
    environment = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", code], input=str(embedding.require()), env=environment, text=True, check=True
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.torch
def test_onnx_and_sentence_transformers_agree(model):
    need(find_spec("sentence_transformers"), "the torch extra")
    settings = EmbeddingSettings(runtime="sentence-transformers")
    embedding.fetch(settings)
    for text in (RIGHT, PREAMBLE + RIGHT * 20):
        theirs = reasoning.embed(embedding.encoder(settings), text)
        assert abs(reasoning.embed(model, text) - theirs).max() < 1e-5


def test_the_manuals_example_of_a_wrong_next_hop_stays_true(model):
    page = (ROOT / "docs/statistics.md").read_text()
    known = re.search(r'^"(.+)"$', page, re.MULTILINE)[1]
    stated = dict(re.findall(r'^\| .+: "(.+)" \| (\S+) \|$', page, re.MULTILINE))
    wrong_hop, stated_score = re.search(r"wrong next hop (\S+) \| (\S+) \|", page).groups()
    stated[known.replace("192.0.2.2", wrong_hop)] = stated_score
    assert len(stated) == 4
    for text, score in stated.items():
        measured = reasoning.embed(model, known) @ reasoning.embed(model, text)
        assert measured == pytest.approx(float(score), abs=0.001)


def test_a_model_is_known_by_its_files_and_not_by_its_name(tmp_path):
    def hash_of(name, weights):
        (tmp_path / name / "onnx").mkdir(parents=True)
        (tmp_path / name / "onnx/model.onnx").write_text(weights)
        (tmp_path / name / "tokenizer.json").write_text("{}")
        return embedding.weights_hash(EmbeddingSettings(model=str(tmp_path / name), runtime="onnx"))

    assert hash_of("first", "1") == hash_of("copy", "1") != hash_of("other", "2")
