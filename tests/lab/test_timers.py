from types import SimpleNamespace

from orchestrator.lab import timers

LISTED = """
Showing timers for default
--------------------------
  lsp_refresh                                       00:04:10.000
  lsp_refresh                                       00:00:04.500
  lsp_l2_refresh_pseudo                             00:02:00.000
  isis_adj_expire                                   00:00:25.000
"""


def test_a_changed_lsp_is_waited_for_and_a_refresh_is_not():
    frr = SimpleNamespace(running=["isisd"], ask=lambda *_: LISTED)
    assert timers.running(frr) == [("lsp_refresh", 4.5), ("isis_adj_expire", 25)]
