import pytest

from orchestrator.errors import InputError
from orchestrator.task.pattern import check_pattern, find


@pytest.mark.parametrize(
    ("pattern", "output"),
    [
        ("S 203.0.113.0/30 [1/0] via 192.0.2.2", "S        203.0.113.0/30 [1/0] via 192.0.2.2, Serial0/0"),
        ("*>  10.0.0.0/8", " *> 10.0.0.0/8   0.0.0.0"),
        (r"^ip route \S+ \S+ (a|b) 100$", "x\nip route 1 2 b 100\ny"),
        (r"Lo0  \S+ up", "Lo0      10.0.0.1     up"),
        (r"Lo0 {6}1", "Lo0      1"),
        (r"(?i)full/dr", "FULL/DR"),
        (r"via 192\.0\.2\.", "via 192.0.2.22"),
        ("192.0.2.2", "192.0.2.22 and 192.0.2.2."),
        (r"cost \d+", "cost 100"),
        ("interface Lo0\n ip address", "interface Lo0\n ip address 1"),
        ("2001:DB8::1", "via 2001:DB8::1, Gi0/0"),
    ],
)
def test_matches(pattern, output):
    assert find(check_pattern(pattern), output)


@pytest.mark.parametrize(
    ("pattern", "output"),
    [
        ("192.0.2.2", "via 192.0.2.22"),
        ("92.0.2.2", "via 192.0.2.2"),
        (r"0\.2\.2", "via 192.0.2.2"),
        (r"via 192\.0\.2", "via 192.0.2.2"),
        ("10.0.0.0/2", "10.0.0.0/24"),
        ("metric 10|distance 1", "metric 100, distance 110"),
        ("2001:DB8::1", "via 2001:DB8::1A"),
        ("2001:DB8::1", "via 2001:DB8::1:2"),
    ],
)
def test_a_match_does_not_start_or_end_inside_a_number(pattern, output):
    assert find(pattern, output) is None


def test_a_pattern_that_runs_away_on_real_output_is_an_error_not_a_verdict(monkeypatch):
    monkeypatch.setattr("orchestrator.task.pattern._SECONDS", 0.05)
    with pytest.raises(InputError, match="takes too long"):
        find(r"(!|!!)+$", "!" * 200 + ".")
