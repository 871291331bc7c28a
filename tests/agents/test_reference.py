from tests.agents.support import run
from tests.ani.support import MARKER


def test_reference_replays_a_solution_with_its_reasoning(bench):
    outcome = run(bench, "reference", solution="one")
    assert (outcome.stop_reason, outcome.reasoning, outcome.calls) == ("submitted", MARKER, 2)
    assert outcome.prompt_tokens is None
    assert bench.solved()


def test_noop_does_nothing(bench):
    outcome = run(bench, "noop")
    assert (outcome.stop_reason, outcome.reasoning, outcome.calls) == ("submitted", None, 0)
    assert not bench.solved()
