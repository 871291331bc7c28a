"""The router's SSH and Telnet ports, from inside the lab."""

from tests.labs import configure, show
from tests.router.features.edge import H1, H1_B, blocked, holds, out, parsed


def calling(port, **keys):
    return out("tcp", port, **{"to": "10.1.1.1", **keys})


def test_the_lines_transports_decide_which_ports_answer(site):
    holds(site, blocked(calling(22)), blocked(calling(23)), out())
    configure(site, "R1", "line vty 0 4\n password lab\n login")
    holds(site, calling(22), calling(23), calling(23, to="2001:db8:1::1"))
    configure(site, "R1", "username admin secret lab\nline vty 0 4\n login local\n transport input ssh")
    holds(site, calling(22), blocked(calling(23)))
    configure(site, "R1", "line vty 0 4\n transport input none")
    assert "Connection refused" in show(site, "H1", "telnet 10.1.1.1 22")


def test_an_access_class_refuses_callers_unless_another_line_takes_them(site):
    configure(site, "R1", f"access-list 5 permit {H1}\nline vty 0 15\n access-class 5 in")
    holds(
        site,
        calling(22),
        blocked(calling(22, source=H1_B)),
        blocked(calling(23, source=H1_B, to="203.0.113.1")),
        out("tcp", 22, source=H1_B),
        calling(22, to="2001:db8:1::1"),
    )
    assert "Connection refused" in show(site, "H2", "telnet 10.1.1.1")
    assert " match" in show(site, "R1", "show access-lists 5")
    configure(site, "R1", "line vty 15\n no access-class 5 in\n transport input telnet")
    holds(site, blocked(calling(22, source=H1_B)), calling(23, source=H1_B))
    assert parsed(site, "show users")[0]["line"].endswith("con 0")
