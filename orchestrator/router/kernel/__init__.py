"""What the features that handle packets share: nftables, packet marks and policy rules."""
