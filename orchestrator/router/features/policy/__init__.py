"""Routing policy, put in FRR's terms for whichever daemon applies it."""
