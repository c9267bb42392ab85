"""Roulette wheel protocols."""
