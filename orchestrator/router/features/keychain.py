"""`show key chain`. Each protocol reads its keys from the config."""

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features import keychain as ios
from orchestrator.router.feature import Handler
from orchestrator.router.session import Session


def _show(session: Session, args: Args) -> str:
    config, lines = session.router.config, []
    for name in (chain.args["name"] for chain in config.all(ios.CHAIN)):
        if args.get("name", name) != name:
            continue
        lines.append(f"Key-chain {name}:")
        for key in ios.keys_of(config, name):
            lines.append(f'    key {key.number} -- text "{key.text}"')
            lines += [
                f"        {use} lifetime (always valid) - (always valid) [valid now]"
                for use in ("accept", "send")
            ]
    return "\n".join(lines)


HANDLERS: dict[Command, Handler] = {ios.SHOW_CHAINS: _show}
