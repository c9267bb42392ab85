"""The bets that stand in one round."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from controller.core.events import Amounts, BetSlip, Outcome
from controller.core.money.rules import RAISE, AnyRules, Wager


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
        # One copy of each name and of each wager with its stake, so that a bet adds next to no objects.
        self._names: dict[str, str] = {}
        self._alike: dict[tuple[str, int], tuple[str, int]] = {}

    def add(self, bet_id: str, player: str, wager: Wager, stake: int) -> None:
        self.add_all([{"id": bet_id, "player": player, "on": wager.name, "stake": stake}], lambda _: wager)

    def add_all(self, slips: Sequence[BetSlip], wager_for: Callable[[str], Wager]) -> Amounts:
        """Returns what they cost each player."""
        costs: Amounts = {}
        one_name, one_of, bets, totals = (
            self._names.setdefault,
            self._alike.setdefault,
            self.bets,
            self.totals,
        )
        for slip in slips:
            player, stake, wager = slip["player"], slip["stake"], wager_for(slip["on"])
            player, bet = one_name(player, player), (wager.name, stake)
            bets[player][slip["id"]] = one_of(bet, bet)
            costs[player] = costs.get(player, 0) + stake * wager.chip_count
            for position, chips in wager.chips:
                there = totals[position]
                there[player] = there.get(player, 0) + stake * chips
        self.taken += len(slips)
        return costs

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

    def open_choices(self, rules: AnyRules, known_outcome: Outcome) -> int:
        """How many choices players have yet to make."""
        return sum(
            len(totals) - len(self.choices[position])
            for position, totals in self.totals.items()
            if rules.choices(position, known_outcome)
        )
