"""What makes a table run: the engine, its inbox, its loop, and the port that adapters are given."""
