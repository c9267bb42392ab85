"""Double-entry accounts in the currency's smallest unit. They always sum to zero."""

from typing import Literal

# Each player has the first three. The cage is the world outside the table, so buy-ins take it below zero.
Account = Literal["free", "staked", "prison", "house", "cage"]
Balances = dict[Account, dict[str, int]]

_SHARED = ("house", "cage")


class Ledger:
    def __init__(self, balances: Balances | None = None) -> None:
        self.balances: Balances = balances or {
            "free": {},
            "staked": {},
            "prison": {},
            "house": {},
            "cage": {},
        }

    def balance(self, account: Account, player: str = "") -> int:
        return self.balances[account].get(player, 0)

    def holdings(self, player: str) -> dict[str, int]:
        """A player's three accounts, under the names that the API gives them."""
        return {
            "balance": self.balance("free", player),
            "at_stake": self.balance("staked", player),
            "in_prison": self.balance("prison", player),
        }

    def move(self, player: str, amount: int, source: Account, target: Account) -> None:
        """The only way that money changes place."""
        self._add(source, player, -amount)
        self._add(target, player, amount)

    def move_each(self, amounts: dict[str, int], source: Account, target: Account) -> None:
        for player, amount in list(amounts.items()):
            self.move(player, amount, source, target)

    def _add(self, account: Account, player: str, amount: int) -> None:
        owners = self.balances[account]
        owner = "" if account in _SHARED else player
        if balance := owners.get(owner, 0) + amount:
            owners[owner] = balance
        else:
            owners.pop(owner, None)  # so that memory follows the players who hold money, not all who ever did
