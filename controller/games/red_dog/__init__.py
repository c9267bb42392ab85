"""Red Dog. `game.py` lists its parts, and `games/cards` has the shoe."""
