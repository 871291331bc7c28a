"""Sends and observes the packets of probes, inside a node. Standard library only."""
