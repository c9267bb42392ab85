"""The `tableside-sim` command."""
