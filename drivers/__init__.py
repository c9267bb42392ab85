"""Bytes to readings and back. Nothing here knows of bets or money."""
