"""How the bridge records, places and pays each stake."""
