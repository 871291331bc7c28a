"""BGP. However it is typed, the tree keeps what belongs to an address family in that family's block."""
