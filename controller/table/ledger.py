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
        self.move_each({player: amount}, source, target)

    def move_each(self, amounts: dict[str, int], source: Account, target: Account) -> None:
        """The only way that money changes place."""
        amounts = dict(amounts)  # it may be one of the two accounts
        self._add(source, amounts, -1)
        self._add(target, amounts, 1)

    def _add(self, account: Account, amounts: dict[str, int], sign: int) -> None:
        owners = self.balances[account]
        entries = {"": sum(amounts.values())} if account in _SHARED else amounts
        for owner, amount in entries.items():
            if balance := owners.get(owner, 0) + sign * amount:
                owners[owner] = balance
            else:
                owners.pop(owner, None)  # memory follows the players who hold money, not all who ever did
