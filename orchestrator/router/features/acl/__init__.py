"""Access lists as nftables chains: for filtering on interfaces, and for other features to ask."""
