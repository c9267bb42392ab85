"""The round that every game shares: its state machine, its state, its table and its views."""
