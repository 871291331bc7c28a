"""Model endpoints. Each request passes the relay (the trial's budget), the gateway and the provider's SDK."""
