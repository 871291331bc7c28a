"""The manual's measured example stays true."""

import re

import pytest

from orchestrator.errors import InputError
from orchestrator.evaluation import embedding, reasoning
from tests.support import ROOT, need


def test_a_wrong_next_hop_barely_moves_the_reasoning_score():
    try:
        embedding.require()
    except InputError:
        need(False, "the embedding model")
    page = (ROOT / "docs/statistics.md").read_text()
    known = re.search(r'^"(.+)"$', page, re.MULTILINE)[1]
    stated = dict(re.findall(r'^\| .+: "(.+)" \| (\S+) \|$', page, re.MULTILINE))
    wrong_hop, stated_score = re.search(r"wrong next hop (\S+) \| (\S+) \|", page).groups()
    stated[known.replace("192.0.2.2", wrong_hop)] = stated_score
    assert len(stated) == 4

    model = embedding.encoder(embedding.EmbeddingSettings())
    for text, score in stated.items():
        measured = reasoning.embed(model, known) @ reasoning.embed(model, text)
        assert measured == pytest.approx(float(score), abs=0.001)
