"""`tableside-sim demo`: a croupier, players and a narrator around a real controller."""
