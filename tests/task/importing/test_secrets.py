import pytest

from orchestrator.task.importing.secrets import Secrets

SECRET = "S3cr3t"


@pytest.mark.parametrize(
    "line",
    [
        "enable secret 5 {}",
        "enable password level 7 {}",
        "username admin privilege 15 secret 9 {}",
        "username secret password 0 {} with spaces",
        " password {}",
        " neighbor 10.0.0.1 password {}",
        " ip ospf authentication-key {}",
        " ip ospf message-digest-key 1 md5 {}",
        " area 1 virtual-link 1.1.1.1 message-digest-key 1 md5 {}",
        " ipv6 ospf authentication ipsec spi 500 md5 {}",
        "  key-string {}",
        " standby 1 authentication md5 key-string 0 {}",
        " vrrp 1 authentication text {}",
        " standby authentication {}",
        " isis password {} level-2",
        " area-password {}",
        "snmp-server community {} RO 10",
        "snmp-server host 10.0.0.9 traps version 2c {} bgp",
        "snmp-server user u g v3 auth sha {0} priv aes 128 {0}",
        "tacacs-server host 10.0.0.9 key {}",
        "radius-server key 0 {}",
        " key {}",
        "crypto isakmp key 6 {} address 10.0.0.2",
        "  pre-shared-key local {}",
        "ntp authentication-key 1 md5 {} 7",
        " ppp chap password 0 {}",
        " ppp pap sent-username u password {}",
        " path ftp://backup:{}@10.0.0.9/r1",
        "crypto pki certificate chain TP\n certificate self-signed 01\n  3082 {}\n  \tquit\n!",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n!",
    ],
)
def test_no_secret_is_left(line):
    assert SECRET not in Secrets().replace(line.format(SECRET))


def test_equal_secrets_stay_equal_however_they_are_written_and_the_rest_stays():
    config = """\
service password-encryption
password encryption aes
key chain OSPF
 key 1
  key-string 7 0822455D0A16
 key 2
  key-string cisco
snmp-server community other RO 10
 vrrp 1 authentication md5 key-chain OSPF
 ip ospf authentication message-digest
"""
    expected = (
        config.replace("7 0822455D0A16", "key0001").replace("cisco", "key0001").replace("other", "key0002")
    )
    assert Secrets().replace(config) == expected
