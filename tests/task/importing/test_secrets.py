import json
import random
import re

import pytest
from click.testing import CliRunner

from orchestrator.cli.tasks import command
from orchestrator.ios.command import EXEC
from orchestrator.ios.grammar import grammar
from orchestrator.ios.text import load_config
from orchestrator.task.importing.sifting import Sieve
from orchestrator.task.importing.sources import import_task
from tests.support import ROOT, shared

# The second is a word to the grammar where the first is a number.
SECRETS = ("91827364", "S3cr3t")
PORT = "interface GigabitEthernet0/0\n ip address 10.0.0.1 255.255.255.0\n"
CHAIN = "key chain K\n key 1\n  key-string x\n"
LINES = [
    "enable secret {}",
    "enable secret 5 {}",
    "enable password level 7 {}",
    "enable algorithm-type scrypt secret {}",
    "username admin privilege 15 secret 9 {}",
    "username secret password 0 {} with spaces",
    "username u one-time secret {}",
    "username u view v secret {}",
    "line vty 0 4\n password {}",
    "line vty 0 4\n autocommand telnet 10.0.0.9 {}",
    "line console 0\n location code {}",
    "router bgp 1\n neighbor 10.0.0.2 remote-as 2\n neighbor 10.0.0.2 password {}",
    "router bgp 1\n neighbor 10.0.0.2 remote-as 2\n neighbor 10.0.0.2 description {}",
    "router bgp 1\n template peer-session S\n  password {}",
    "router bgp 1\n address-family ipv4 vrf V\n  neighbor 10.0.0.2 password {}",
    "router ospf 1\n area 1 virtual-link 1.1.1.1 authentication-key {0} message-digest-key 1 md5 0 {0}",
    "router ospf 1\n area 1 virtual-link 1.1.1.1 authentication-key {} ttl-security hops 2",
    "router isis\n area-password {}",
    PORT + " ip ospf authentication-key {}",
    PORT + " ip ospf message-digest-key 1 md5 {}",
    PORT + " ipv6 ospf authentication ipsec spi 500 md5 {}",
    PORT + " ipv6 ospf encryption ipsec spi 500 esp aes-cbc 128 {0} sha1 {0}",
    PORT + " isis password {} level-2",
    PORT + " standby 1 authentication md5 key-string 0 {}",
    PORT + " vrrp 1 authentication text {}",
    PORT + " ppp pap sent-username u password {}",
    PORT + " description the modem's PIN is {}",
    "interface Tunnel0\n tunnel key {0}\n ip nhrp authentication {0}",
    CHAIN + " key 2\n  key-string {}",
    CHAIN + "ldap server L\n key {}",
    CHAIN.replace("\n  ", "\n").replace("\n ", "\n") + "ldap server L\nkey {}",
    "line vty 0 4\nl2tp-class C\n!\n length {0}\n login authentication {0}",
    "radius server R\n key {}",
    "snmp-server community {} RO 10",
    "snmp-server user u g v3 auth sha {0} priv aes 128 {0}",
    "snmp-server location door code {}",
    "crypto isakmp key 6 {} address 10.0.0.2",
    "ntp authentication-key 1 md5 {} 7",
    "key config-key password-encrypt {}",
    "license smart trust idtoken {} local",
    "alias exec backup copy running-config ftp://u:{}@10.0.0.9/",
    'chat-script gsm "" "AT+CPIN={}"',
    "archive\n path ftp://backup:{}@10.0.0.9/r1",
    "ip ddns update method D\n HTTP\n  add http://u:{}@example.org/",
    'event manager applet A\n action 1 cli command "{}"',
    "dot11 ssid S\n wpa-psk ascii 0 {}",
    "ip access-list extended A\n remark {0}\n deny ip any any log {0}",
    "access-list 10 remark {0}\naccess-list 10 deny any log {0}",
    "access-list 100 deny ip any any log-input {}",
    "ipv6 access-list A\n deny ipv6 any any log {}",
    "ip route 10.9.0.0 255.255.0.0 10.0.0.2 name {}",
    "class-map C\n match protocol http url {0}\n match protocol {0} {0}",
    "banner motd ^C\nThe password is {0}\nhostname {0}\n^C",
    "banner login #{}",
    "! the old password was {}",
    "{}",
    "no {}",
    "end\nR1#copy running-config scp://u:{0}@10.0.0.9/\nPassword: {0}",
    "crypto pki certificate chain TP\n certificate self-signed 01\n  3082 {}\n  \tquit\n!",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n!",
]


def told(source):
    """All that is stored or printed."""
    task, notes = import_task(source, keep_secrets=False, stubs=True)
    return json.dumps([task.to_data(), notes]).lower()


@pytest.mark.parametrize("lines", LINES)
def test_no_secret_is_stored_or_printed(tmp_path, lines):
    for secret in SECRETS:
        (tmp_path / "r1.cfg").write_text(f"hostname R1\n{lines.format(secret)}\n")
        found = told(tmp_path)
        assert secret.lower() not in found
        assert "$9$" not in found, "a hash gives the secret away too"


def test_nor_in_any_order_or_without_indentation(tmp_path):
    chance = random.Random(1)
    whole = [lines.format(SECRETS[1]) for lines in LINES if "login" not in lines and "end" not in lines[:3]]
    for indentation in (r"\g<0>", r"\g<0>", "", ""):
        text = re.sub(r"(?m)^ +", indentation, "\n".join(chance.sample(whole, len(whole))))
        (tmp_path / "r1.cfg").write_text(f"hostname R1\n{text}\n")
        assert SECRETS[1].lower() not in told(tmp_path)


def test_equal_secrets_stay_equal_however_they_are_written_and_the_rest_stays():
    config = """\
service password-encryption
key chain OSPF
 key 1
  key-string {}
 key 2
  key-string {}
interface GigabitEthernet0/0
 no ip address
 ip ospf authentication message-digest
 ip ospf message-digest-key 7 md5 {}
"""
    sifted = Sieve().sift(config.format("7 0822455D0A16", "other", "cisco"))
    assert sifted == config.format("key0001", "key0002", "key0001")


def test_a_line_that_the_lab_needs_outlives_its_note():
    sifted = Sieve().sift("access-list 10 deny any log tag\naccess-list 10 remark why\n")
    assert sifted == "access-list 10 deny any log removed\n"


def test_no_value_that_a_config_can_hold_is_a_url():
    in_configs = " ".join(c.pattern for c in grammar().position if c.modes != (EXEC,))
    assert not re.search(r":(url|file)>", in_configs)


def _effective(block):
    return [
        (re.sub(r"(password|secret|key-string|md5|-key| name) .*", r"\1", entry.text), _effective(entry))
        for entry in block.children
        if entry.command.verdict == "implemented"
    ]


def test_every_line_with_an_effect_is_carried_over():
    files = [*ROOT.glob("tasks/*/*.json"), *shared("real-ios/networks").glob("*/task.json")]
    stored = [each for file in files for each in json.loads(file.read_text())["startup_configs"].values()]
    configs = [each if isinstance(each, str) else "\n".join(each) for each in stored]
    assert len(configs) > 100
    for config in configs:
        sifted = load_config(Sieve().sift(config))
        assert not [line for line in sifted.lines if line.failed]
        assert _effective(sifted.config) == _effective(load_config(config).config)


@pytest.mark.parametrize(
    "node",
    [
        "{kind: linux, exec: ['echo root:S3cr3t | chpasswd', 'ip route add S3cr3t via x']}",
        "{kind: linux, exec: [echo password: S3cr3t]}",
        "{kind: linux, exec: login S3cr3t, env: {PASSWORD: S3cr3t}}",
        "{kind: cisco_iol, startup-config: 'https://u:S3cr3t@example.org/r.cfg'}",
        "{kind: cisco_iol, startup-config: enable secret S3cr3t}",
        '{kind: cisco_iol, startup-config: "hostname R2\\nsnmp-server community S3cr3t"}',
    ],
)
def test_nor_from_a_containerlab_file(tmp_path, node):
    (tmp_path / "x.clab.yml").write_text(f"topology:\n  nodes:\n    r1: {{kind: cisco_iol}}\n    n: {node}\n")
    assert "s3cr3t" not in told(tmp_path)


@pytest.mark.parametrize("options", [[], ["--keep-secrets"]])
def test_the_file_is_its_owners_alone_and_the_notes_hold_no_secret(tmp_path, options):
    out = tmp_path / "task.yaml"
    out.touch(0o644)
    arguments = ["import", str(shared("cases/import/secrets")), "-o", str(out), "--force", "--no-guards"]
    result = CliRunner().invoke(command, [*arguments, *options])
    assert result.exit_code == 0
    assert out.stat().st_mode & 0o777 == 0o600
    leak = re.compile("LEAK|12345678|0822455D0A16", re.IGNORECASE)
    assert not leak.search(result.output)
    assert bool(leak.search(out.read_text())) == bool(options)
