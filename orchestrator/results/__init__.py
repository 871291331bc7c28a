"""The run folder, statistics and reports."""
