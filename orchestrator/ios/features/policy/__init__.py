"""Routing policy: prefix lists, community and AS path lists, and route maps."""
