"""NetConfBench. Only `orchestrator.api` is public."""

__version__ = "0.2.0"
