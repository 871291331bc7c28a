"""The rule itself, on scripted devices. tests/lab/embedded/test_convergence.py tries it on real ones."""

import pytest

from orchestrator.lab.settling import CAP_SECONDS, Sample, settle


class Clock:
    step = 1.0

    def __init__(self, starved_until=0):
        self.time = 0.0
        self.starved_until = starved_until

    def now(self):
        return self.time

    def wait(self, seconds):
        self.time += seconds

    def drain(self):
        return self.time >= self.starved_until


def run(device, clock=None):
    clock = clock or Clock()
    return settle(clock, lambda: [Sample("idle"), device(clock.time)]), clock.time


def test_a_network_with_no_timers_settles_at_once():
    assert run(lambda _: Sample("up")) == (True, 0.25)


def test_a_hold_timer_is_followed_until_a_keepalive_restarts_it():
    assert run(lambda now: Sample("up", [("hold", 180 - now % 60)])) == (True, 60)


def test_a_hold_timer_that_nothing_restarts_is_followed_to_its_end():
    def device(now):
        return Sample("up", [("hold", 180 - now)]) if now < 180 else Sample("down")

    assert run(device) == (True, 180.25)


def test_a_dying_timer_is_not_hidden_by_a_healthy_one_of_its_name():
    def device(now):
        return Sample(str(now < 40), [("dead", 40 - now % 10), *[("dead", 40 - now)] * (now < 40)])

    assert run(device) == (True, 60)


def test_a_timer_that_a_hello_starts_is_followed():
    def device(now):
        return Sample(
            str(now >= 30), [("hello", 10 - now % 10), *[("election", 30 - now)] * (10 <= now < 30)]
        )

    assert run(device) == (True, 50)


def test_the_hello_after_a_timer_has_fired_is_waited_for():
    def device(now):
        return Sample(str(now >= 30), [("hello", 10 - now % 10), *[("election", 22 - now)] * (now < 22)])

    assert run(device) == (True, 50)


def test_retries_that_change_nothing_do_not_go_on_to_the_cap():
    assert run(lambda now: Sample("down", [(f"try {now // 10}", 10 - now % 10)])) == (True, 20)


def test_a_far_off_refresh_is_not_waited_for():
    assert run(lambda now: Sample("up", [("refresh", 900 - now)])) == (True, 10)


def test_stillness_does_not_count_while_a_daemon_waits_for_a_core():
    assert run(lambda _: Sample("up"), Clock(starved_until=30)) == (True, 30)


@pytest.mark.parametrize(
    "device", [lambda now: Sample(str(now // 8), [("hello", 1)]), lambda _: Sample("stuck", busy=True)]
)
def test_a_network_that_never_settles_is_given_up_at_the_cap(device):
    assert run(device) == (False, CAP_SECONDS)


def test_daemons_that_never_rest_are_given_up_sooner():
    assert run(lambda _: Sample("up"), Clock(starved_until=1e9)) == (False, 120)


def test_real_time_has_a_cap_of_its_own():
    clock = Clock()
    assert not settle(clock, lambda: [Sample(str(clock.time))], real_seconds=0)
    assert clock.time == 0


class Watch:
    """Sees a route change whenever the device's state does."""

    def __init__(self, clock, device):
        self.clock, self.device = clock, device

    def glance(self):
        before = self.device(self.clock.time).state
        self.clock.wait(3)
        return self.device(self.clock.time).state != before

    def timers(self, _):
        return self.device(self.clock.time).timers


def test_with_a_watch_a_hold_timer_is_followed_to_its_end_in_a_few_samples():
    def device(now):
        dying = [("hold", 180 - now)] * (now < 180)
        return Sample(str(now < 180), [("hello", 10 - now % 10), *dying])

    clock, samples = Clock(), []

    def sample():
        samples.append(device(clock.time))
        return samples[-1:]

    assert settle(clock, sample, watch=Watch(clock, device))
    assert 190 <= clock.time < 220
    assert len(samples) < 10
