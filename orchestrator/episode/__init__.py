"""One agent on one live network: the episode that every door opens."""
