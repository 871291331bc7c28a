"""What OSPF, RIP and IS-IS share."""
