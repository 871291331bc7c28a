"""Access to the router itself: terminal lines, users and secrets."""
