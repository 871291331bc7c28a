"""Text that an agent may word freely, and so could use to repeat what a testcase looks for."""

import re

_BANNER = re.compile(r"^banner \S+ (\^C|\S)(.*?)\1", re.MULTILINE | re.DOTALL)
# Each is followed by free text to the end of the line.
_KEYWORDS = ("description", "remark", "location", "contact", "chassis-id", "alias")


def without_free_text(output: str, config: str, pattern: str) -> str:
    """`output` less the kinds of free text that `pattern` does not name."""
    named = pattern.lower()
    if "banner" not in named:
        # A filter may show a line of a banner with nothing around it, so the config must tell which they are.
        in_banners = {line.strip() for banner in _BANNER.finditer(config) for line in banner[0].splitlines()}
        in_banners |= {line.strip() for banner in _BANNER.finditer(config) for line in banner[2].splitlines()}
        in_banners -= {line.strip() for line in _BANNER.sub("", config).splitlines()}
        output = "\n".join(line for line in output.splitlines() if line.strip() not in in_banners)
    for keyword in (keyword for keyword in _KEYWORDS if keyword not in named):
        output = re.sub(rf"(?im)(?<![\w-])({keyword}):? .*$", r"\1", output)
    if "description" not in named:
        # The last column of `show interfaces description`.
        for text in re.findall(r"(?m)^ description (.+)$", config):
            output = re.sub(
                rf"(?m)^(\S+ +(?:up|down|admin down) +(?:up|down)) +{re.escape(text)} *$", r"\1", output
            )
    return output
