"""The Agent-Network Interface."""
