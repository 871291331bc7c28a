from types import SimpleNamespace

from orchestrator.router.traffic import pacing


class Clock:
    """Time that passes only in sleep, and once stands still for the sender."""

    def __init__(self, stall_at=None):
        self.now, self._stall_at = 0.0, stall_at

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        if self._stall_at and self.now > self._stall_at:
            self.now, self._stall_at = self.now + 0.2, None


def paced(monkeypatch, clock):
    monkeypatch.setattr(pacing, "time", clock)
    sender = SimpleNamespace(stream=SimpleNamespace(token="t"), send=clock.time)
    log = pacing.run([pacing.Paced(sender, 200, surge=True)], steady_seconds=1, most_seconds=10)
    return log.steady, log.sent_at["t"]


def test_a_surge_comes_first_and_is_not_counted(monkeypatch):
    ((start, end),), sent_at = paced(monkeypatch, Clock())
    assert sum(moment < 0.16 for moment in sent_at) >= 229
    assert start > 0.4
    assert abs(sum(start <= moment < end for moment in sent_at) - 200) <= 2


def test_a_stall_and_the_recovery_from_it_are_left_out_and_made_up_for(monkeypatch):
    (first, second), sent_at = paced(monkeypatch, Clock(stall_at=0.9))
    assert first[1] < 0.91 < 1.35 < second[0]
    assert first[1] - first[0] + second[1] - second[0] >= 1
    assert sum(1.09 < moment < 1.15 for moment in sent_at) <= 12
