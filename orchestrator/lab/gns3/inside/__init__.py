"""What runs in the containers. It needs only the standard library."""
