"""The table controller: rules, round machines, journal, API and the `tableside` command."""
