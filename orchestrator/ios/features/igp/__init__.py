"""What the grammars of OSPF, RIP and IS-IS share."""
