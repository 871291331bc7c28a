"""Testcases, scores and harvesting."""
