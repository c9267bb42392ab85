"""Baccarat, as punto banco. `game.py` lists its parts, and `games/cards` has the shoe."""
