"""Money: accounts, the round's bets, payouts and corrections. Nothing here changes a table."""
