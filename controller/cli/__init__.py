"""The `tableside` command, one module for each group of subcommands."""
