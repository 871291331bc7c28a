"""OSPFv3, on ospf6d."""
