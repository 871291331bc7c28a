"""Agents that are programs of their own: a command, or a container."""
