"""Commands that run and watch a table."""
