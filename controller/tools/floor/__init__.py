"""Reading the floor's streams."""
