"""The `netconfbench` command: one module per subcommand."""
