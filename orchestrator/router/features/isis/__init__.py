"""IS-IS, on isisd."""
