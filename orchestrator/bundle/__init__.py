"""One archive that installs the product on a machine with no network."""
