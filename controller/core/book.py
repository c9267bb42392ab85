"""The bets that stand in one round."""

from collections import defaultdict
from typing import NamedTuple

from controller.core.events import Amounts, Outcome
from controller.core.rules import RAISE, AnyRules, Wager


class Bet(NamedTuple):
    id: str
    player: str
    on: str
    stake: int  # of each chip


class Book:
    """Keeps running totals by position, so that settling costs by the player and not by the bet."""

    def __init__(self) -> None:
        self.bets: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)  # player, id: on, stake
        self.totals: defaultdict[str, dict[str, int]] = defaultdict(dict)  # position, player: amount
        self.choices: defaultdict[str, dict[str, str]] = defaultdict(dict)  # position, player: choice
        self.taken = 0  # withdrawn bets included
        self._names: dict[str, str] = {}  # one copy of each, which stays in the processor's cache

    def add(self, bet_id: str, player: str, wager: Wager, stake: int) -> None:
        player = self._names.setdefault(player, player)
        self.bets[player][bet_id] = (wager.name, stake)
        self.taken += 1
        for position, chips in wager.chips:
            totals = self.totals[position]
            totals[player] = totals.get(player, 0) + stake * chips

    def remove(self, bet_id: str, player: str, wager: Wager) -> None:
        _, stake = self.bets[player].pop(bet_id)
        for position, chips in wager.chips:
            totals = self.totals[position]
            totals[player] -= stake * chips
            if not totals[player]:
                del totals[player]

    def total(self, position: str, player: str) -> int:
        return self.totals[position].get(player, 0)

    def bets_of(self, player: str) -> list[Bet]:
        return [Bet(bet_id, player, *bet) for bet_id, bet in self.bets.get(player, {}).items()]

    def stakes(self) -> Amounts:
        """What each player has put in, raises included."""
        stakes: Amounts = {}
        for position, totals in self.totals.items():
            choices = self.choices[position]
            for player, total in totals.items():
                stakes[player] = stakes.get(player, 0) + total * (2 if choices.get(player) == RAISE else 1)
        return stakes

    def open_choices(self, rules: AnyRules, so_far: Outcome) -> int:
        """How many choices players have yet to make."""
        return sum(
            len(totals) - len(self.choices[position])
            for position, totals in self.totals.items()
            if rules.choices(position, so_far)
        )
