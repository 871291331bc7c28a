"""Replaces passwords, keys and SNMP communities. Equal ones stay equal, so that neighbours still agree."""

import re

from orchestrator.ios.features.keychain import plain_text

# What stands before a secret that runs to the end of its line, spaces and all.
_BEFORE_TEXT = (
    r"(?:enable|username \S+.*?) (?:secret|password)(?: level \d+)?",
    r"password(?! encryption| minimum-length)",
    r"(?:neighbor \S+|ppp .*?|ip ftp|ip http client) password",
    r"(?:ip ospf authentication-key|ip ospf message-digest-key \d+ md5)",
    r"area \S+ virtual-link .*?(?:authentication-key|md5)",
    r"(?:.* )?key-string",
    r"(?:(?:tacacs|radius)-server|server-private) (?:.*? )?key",
    r"(?:pac )?key(?! chain| config-key)(?! \d+ *$)",
    r"(?:vrrp|standby|glbp)(?: \d+)? authentication(?: text)?(?! md5)(?! text$)",
    r"(?:ip nhrp authentication|wpa-psk \S+|key config-key password-encrypt)",
)
# What stands before a secret of one word, which more may follow.
_BEFORE_WORD = (
    r"snmp-server community",
    r"snmp-server host \S+(?: vrf \S+)?(?: traps| informs)?(?: version (?:1|2c|3 \S+))?",
    r"snmp-server user .*? auth \S+",
    r"snmp-server user .*? priv (?:aes \d+|\S+)",
    r"(?:isis password|area-password|domain-password)",
    r"ntp authentication-key \d+ \S+",
    r"crypto isakmp key",
    r"pre-shared-key(?: local| remote| (?:address|hostname) .*? key)?",
    r"(?:.* )?(?:authentication|encryption) ipsec spi \d+ .*?(?:md5|sha1)",
    r"client \S+ server-key",
)
_TYPE = r"(?:(?P<type>[0-9]) +(?=\S))?"
_RULES = [
    re.compile(rf"^(?P<before> *(?>{head}) +){_TYPE}(?P<secret>{secret})", re.MULTILINE)
    for heads, secret in ((_BEFORE_TEXT, r"\S.*"), (_BEFORE_WORD, r"\S+"))
    for head in heads
]
_IN_URL = re.compile(r"(?P<before>://[^\s:/@]+:)(?P<type>)(?P<secret>[^\s@]+)(?=@)")
# A block of hex or PEM in a certificate chain or a key.
_KEY_MATERIAL = re.compile(
    r"(?ms)^ *-----BEGIN .*?-----END [^\n]*\n|^crypto pki certificate chain [^\n]*\n(?:[ \t][^\n]*\n)*"
)


class Secrets:
    def __init__(self) -> None:
        self.replacements: dict[str, str] = {}

    def replace(self, config: str) -> str:
        config = _KEY_MATERIAL.sub("", config)
        for rule in (*_RULES, _IN_URL):
            config = rule.sub(self._replacement, config)
        return config

    def _replacement(self, match: re.Match[str]) -> str:
        secret = plain_text(match["secret"].rstrip(), match["type"])
        # Eight characters at most, which OSPF's and VRRP's plain authentication can hold.
        return match["before"] + self.replacements.setdefault(secret, f"key{len(self.replacements) + 1:04}")
