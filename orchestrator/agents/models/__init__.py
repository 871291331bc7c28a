"""Model endpoints: one gateway that every request passes, and a client for each provider."""
