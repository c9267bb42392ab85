"""European, French and double-zero roulette. `game.py` lists its parts."""
