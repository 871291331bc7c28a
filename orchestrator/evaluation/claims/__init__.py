"""Checks claims: chooses the packets, routes and lines that could break one, and judges them."""
