"""`show ip bgp` and its kin, in IOS 15's layout, from bgpd's state."""
