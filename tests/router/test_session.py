import contextlib

import pytest

from tests.labs import boot, configure, show


@pytest.fixture(scope="module")
def lab():
    routes = "".join(f"ip route 10.{n // 250}.{n % 250}.0 255.255.255.0 Null0\n" for n in range(500))
    with boot(["R1 Gi0/0 <-> R2 Gi0/0"], {"R1": "hostname R1\n", "R2": "no ip routing\n" + routes}) as lab:
        yield lab


def dialogue(lab, *lines):
    with contextlib.closing(lab.terminal("R1")) as terminal:
        return [terminal.send(line) for line in lines]


def test_prompts_follow_the_mode_and_the_hostname(lab):
    lines = ("conf t", "int g0/0.5", "exit", "no int g0/0.5", "hostname X", "int lo1", "hostname R1", "end")
    prompts = [reply.prompt for reply in dialogue(lab, *lines, "disable", "en")]
    assert prompts == [
        *("R1(config)#", "R1(config-subif)#", "R1(config)#", "R1(config)#", "X(config)#", "X(config-if)#"),
        *("R1(config)#", "R1#", "R1>", "R1#"),
    ]


def test_the_marker_stands_under_the_mistake(lab):
    reply = dialogue(lab, "conf t", "do show ip rute")[1]
    assert reply.error == "syntax"
    assert reply.output.index("^") == len("R1(config)#do show ip r")


def test_help_lists_what_may_follow(lab):
    listing, partial = dialogue(lab, "show ip ?", "show ver?")
    assert "\n  route" in listing.output
    assert "eigrp" not in listing.output
    assert partial.output == "version"


def test_long_output_comes_whole_and_can_be_filtered(lab):
    assert show(lab, "R2", "show run").count("Null0\n") == 500
    assert show(lab, "R2", "show run | count Null0").endswith("= 500")
    assert show(lab, "R2", "show run | i _10.1.7.0_") == "ip route 10.1.7.0 255.255.255.0 Null0"
    assert show(lab, "R2", "show run | sec ^interface") == "interface GigabitEthernet0/0\n no ip address"
    assert show(lab, "R2", "show run | begin 10.1.249").splitlines()[-2:] == ["!", "end"]
    assert "Null0" not in show(lab, "R2", "show run | exclude route")


def test_a_bad_or_runaway_pattern_is_an_error(lab):
    configure(lab, "R1", f"interface Gi0/0\n description {'a' * 200}b")
    bad, runaway = dialogue(lab, "show run | include (", r"show run | include (a|aa)+\1c$|(a|aa)+$")
    assert bad.output == "% Failed to compile regular expression."
    assert runaway.output == "% Regular expression is too complex."


def test_a_block_removed_by_another_session_takes_no_more_lines(lab):
    with contextlib.closing(lab.terminal("R1")) as terminal:
        for line in ("conf t", "interface Loopback7"):
            terminal.send(line)
        configure(lab, "R1", "no interface Loopback7")
        assert terminal.send("shutdown").error == "syntax"


def test_files_are_only_those_of_flash(lab):
    replies = dialogue(lab, "more flash:/../../etc/passwd", "more /etc/passwd", "copy run tftp://10.0.0.1/x")
    assert [reply.error for reply in replies] == ["syntax", "syntax", "unsupported"]


def test_a_replacement_with_a_bad_line_changes_nothing(lab):
    before = lab.running_config("R1")
    lab.put_file("R1", "new.cfg", b"hostname Other\nrouter eigrp 1\n")
    assert dialogue(lab, "configure replace flash:new.cfg force")[0].error == "unsupported"
    assert lab.running_config("R1") == before


def test_show_version_says_what_this_is(lab):
    assert "This is not Cisco software" in show(lab, "R1", "show version")
