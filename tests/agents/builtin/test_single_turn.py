import pytest

from orchestrator.agents.builtin.parsing import config_blocks
from tests.agents.endpoint import APIS, Endpoint, Say
from tests.agents.support import run
from tests.ani.support import MARKER, ROUTE

ANSWER = Say(f"R1 lacks a route.\n```config R1\n{ROUTE}\n```\n```config R9\nhostname X\n```")


@pytest.mark.parametrize("provider", APIS)
def test_it_is_given_the_network_and_replies_once(bench, provider):
    with Endpoint(ANSWER) as endpoint:
        outcome = run(bench, "single-turn", model=endpoint.model(provider))
    assert bench.solved()
    for given in ("R1 GigabitEthernet0/0 <-> R2", "SW1 (switch)", "ip address 192.0.2.2", "Model: IOSv"):
        assert given in endpoint.sent()
    assert MARKER not in endpoint.sent()
    assert (outcome.stop_reason, outcome.rounds, outcome.calls) == ("submitted", 1, 2)
    assert (outcome.reasoning, outcome.reasoning_source) == ("R1 lacks a route.", "submitted")


@pytest.mark.parametrize(
    ("first", "reason", "rounds"),
    [(Say("Add a route."), "no_action", 1), (Say(reasoning="Hm."), "submitted", 2)],
)
def test_only_an_empty_reply_gets_another_turn(bench, first, reason, rounds):
    with Endpoint(first, ANSWER) as endpoint:
        outcome = run(bench, "single-turn", model=endpoint.model())
    assert (outcome.stop_reason, outcome.rounds) == (reason, rounds)


def test_of_a_cut_off_reply_only_the_closed_blocks_are_sent(bench):
    text = f"Why.\n```config R1\n{ROUTE}\n```\n```config R2\ninterface Gi0/0\n shut"
    with Endpoint(Say(text, finish=("length", "max_tokens"))) as endpoint:
        outcome = run(bench, "single-turn", model=endpoint.model())
    assert (outcome.stop_reason, outcome.calls) == ("output_limit", 1)
    assert bench.solved()


def test_the_users_manual_is_searched_by_intent(bench, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/guide.md").write_text(
        "# Static routes\n```\n# no heading\nip route\n```\n# Queues\nWRED"
    )
    with Endpoint(ANSWER) as endpoint:
        run(bench, "single-turn", folder=tmp_path, model=endpoint.model(), knowledge="docs")
    assert "[guide > Static routes]\\n```\\n# no heading\\nip route" in endpoint.sent()
    assert "WRED" not in endpoint.sent()


@pytest.mark.parametrize(
    "text",
    [
        "Why.\n```config R1\nhostname A\n```",
        "Why.\n  ```r1\nhostname A\n  ```",
        "Why.\n```\nconfig R1\nhostname A\n```",
        "Why.\n**R1:**\n```cisco\nhostname A\n```",
        "Why.\n```config R1\nhostname A",
        "Why.\r\n```config R1\r\nhostname A\r\n```\r\n",
        "Why.\n```\nshow ip route\n```\n```config R1\nhostname A\n```",
    ],
)
def test_blocks_are_found_where_the_meaning_is_clear(text):
    reasoning, blocks = config_blocks(text, ["R1", "R10"])
    assert blocks == [("R1", ["hostname A"])]
    assert reasoning.startswith("Why.")
