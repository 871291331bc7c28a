"""Pipelines, trials and their executors."""
