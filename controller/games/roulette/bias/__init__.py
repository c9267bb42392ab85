"""Wheel health: sequential tests of a roulette wheel, its feed of results and its croupiers."""
