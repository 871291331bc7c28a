"""The embedded lab: one process, in namespaces of its own, that holds every node."""
