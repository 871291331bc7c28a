"""Each feature's effect and `show` commands, beside its grammar of the same name in `ios.features`."""
