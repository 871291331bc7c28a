"""A run: the pipeline file, its plan, and the executors of its trials."""
