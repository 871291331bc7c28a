"""NetConfBench. Only `orchestrator.api` is public."""

__version__ = "0.1.0"
