"""Double-entry accounts in the currency's smallest unit. They always sum to zero."""

from typing import Literal, get_args

# Each player has the first three. The cage is the world outside the table, so buy-ins take it below zero.
Account = Literal["free", "staked", "held", "house", "cage"]
Balances = dict[Account, dict[str, int]]

PLAYERS_ACCOUNTS: tuple[Account, ...] = ("free", "staked", "held")
_SHARED = ("house", "cage")


class Ledger:
    def __init__(self, balances: Balances | None = None) -> None:
        self.balances: Balances = balances or {account: {} for account in get_args(Account)}

    def balance(self, account: Account, player: str = "") -> int:
        return self.balances[account].get(player, 0)

    def worth(self, player: str) -> int:
        return sum(self.balance(account, player) for account in PLAYERS_ACCOUNTS)

    @property
    def takings(self) -> int:
        """The hold since the journal began. Like a report, it counts stakes that are still held."""
        return self.balance("house") + sum(self.balances["held"].values())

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
