"""BGP, through bgpd."""
