"""Starts a task from a GNS3 project, a containerlab file or a folder of running configs."""
