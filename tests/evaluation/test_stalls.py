from math import inf

from orchestrator.evaluation.stalls import between_stalls
from orchestrator.router.traffic.watching import Crossing


def journey(sent_at, first_link, router, second_link):
    """The seconds that a packet spends in each."""
    return [
        Crossing(sent_at, 64, True, sent_at),
        Crossing(sent_at, 64, False, sent_at + first_link),
        Crossing(sent_at, 63, True, sent_at + first_link + router),
        Crossing(sent_at, 63, False, sent_at + first_link + router + second_link),
    ]


def test_a_routers_queue_is_no_stall_even_if_we_cannot_look_into_it():
    queued = journey(10, 0.001, 2, 0.001)
    assert between_stalls(queued) == between_stalls([queued[0], queued[3]]) == [(0, inf)]


def test_a_stall_counts_from_the_sending_until_its_burst_has_passed():
    packets = [*journey(10, 1, 0.5, 0.001), *journey(10.5, 0.5, 0.5, 0.001), *journey(20, 0.001, 0.999, 0.5)]
    assert between_stalls(reversed(packets)) == [(0, 10), (13, 20), (22.5, inf)]
