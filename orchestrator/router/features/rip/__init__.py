"""RIP, on ripd."""
