"""OSPFv2, on ospfd."""
