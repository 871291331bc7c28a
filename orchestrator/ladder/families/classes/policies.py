"""The planted policies."""

from orchestrator.ladder.families.classes.wan import App, Site, Wan
from orchestrator.ladder.network import Router, wildcarded


def writes(wan: Wan, *, queues: bool) -> list[tuple[Router, list[str]]]:
    found = [(wan.hub, _marking(wan) + (_queueing(wan) if queues else []))]
    return found + [(site.router, _tails(site)) for site in wan.sites if site.tenants]


def list_for(site: Site) -> list[str]:
    """The list of all that the site's line carries."""
    return _listed(f"TO-{site.router.name}", _towards(site.served))


def _listed(name: str, entries: list[str]) -> list[str]:
    return [f"ip access-list extended {name}", *(f" {entry}" for entry in entries)]


def _class(name: str, entries: list[str], *more: str) -> list[str]:
    matches = [f"class-map match-all {name}", f" match access-group name {name}", *more]
    return [*_listed(name, entries), "exit", *matches, "exit"]


def _marking(wan: Wan) -> list[str]:
    lines = [line for app in wan.apps for line in _class(app.name.upper(), [app.entry])]
    lines.append("policy-map FROM-SERVERS")
    for app in wan.apps:
        lines += [f" class {app.name.upper()}", f"  set dscp {app.dscp}"]
    lines += [f"  police {wan.backup_kbps * 1000}", " class class-default", "  set dscp default"]
    return [*lines, *wan.inside.enter("service-policy input FROM-SERVERS")]


def _guarantees(site: Site, suffix: str = "") -> list[str]:
    (calls, kbps), *data = site.guarantees.items()
    # A queue counts frames, which are longer than their packets.
    lines = [f" class {_name(calls, suffix)}", f"  priority {kbps * 11 // 10}"]
    return lines + [line for app, n in data for line in (f" class {_name(app, suffix)}", f"  bandwidth {n}")]


def _name(app: App, suffix: str = "") -> str:
    return f"{app.name.upper()}{suffix}"


def _towards(sites: list[Site]) -> list[str]:
    return [f"permit ip any {wildcarded(lan)}" for site in sites for lan in site.lans]


def _queueing(wan: Wan) -> list[str]:
    lines, parent = [], ["policy-map TO-CARRIER"]
    for site in wan.sites:
        name, child = f"TO-{site.router.name}", []
        for tenant in site.tenants:
            suffix = f"-{tenant.router.name}"
            for app in tenant.guarantees:
                lines += _class(_name(app, suffix), _towards([tenant]), f" match dscp {app.dscp}")
            child += _guarantees(tenant, suffix)
        lines += [f"policy-map {name}", *child, *_guarantees(site)]
        if len(wan.sites) > 1:
            lines += _class(name, _towards(site.served))
        parent.append(f" class {name if len(wan.sites) > 1 else 'class-default'}")
        parent += [f"  shape average {site.kbps * 1000}", f"  service-policy {name}"]
    return [*lines, *parent, *wan.outside.enter("service-policy output TO-CARRIER")]


def _tails(site: Site) -> list[str]:
    apps = dict.fromkeys(app for tenant in site.tenants for app in tenant.guarantees)
    lines = [
        x for app in apps for x in (f"class-map match-all {_name(app)}", f" match dscp {app.dscp}", "exit")
    ]
    for tenant in site.tenants:
        name = tenant.router.name
        lines += [f"policy-map QUEUES-{name}", *_guarantees(tenant), f"policy-map TO-{name}"]
        lines += [" class class-default", f"  shape average {tenant.kbps * 1000}"]
        lines += [f"  service-policy QUEUES-{name}", *tenant.feed.enter(f"service-policy output TO-{name}")]
    return lines
