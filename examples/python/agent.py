"""An agent with no model: it brings up every linked interface that is shut down."""


def solve(episode):
    for link in episode.call("get-topology")["topology"]["links"]:
        for end in link.split(" <-> "):
            device, interface = end.rsplit(" ", 1)
            state = episode.call("execute_validation", device=device, command=f"show interfaces {interface}")
            if "administratively down" in state.get("output", ""):
                episode.call("update-cfg", device=device, commands=[f"interface {interface}", "no shutdown"])
    episode.call("submit", reasoning="A link that is shut down carries nothing, so bring each one up.")
