"""Quality of service: class maps, policy maps, and where they apply."""
