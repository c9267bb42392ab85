"""What every game shares: events, commands, money and the round. It does no I/O and names no game."""
