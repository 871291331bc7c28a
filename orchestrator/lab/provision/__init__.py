"""Pushing startup configs and collecting final ones through the tools that operators use."""
