"""Each feature's grammar. A module here is found by its COMMANDS, MODES and VALUES."""
