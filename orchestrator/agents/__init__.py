"""The kinds of agent, and their model clients."""
