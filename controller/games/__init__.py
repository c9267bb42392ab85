"""The games' rules, as pure functions of bets and results."""
