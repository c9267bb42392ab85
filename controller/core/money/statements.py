"""What each bet of a round has come to, worked out from the round as it stands now."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from msgspec import Meta

from controller.core.events import HELD_STATUS
from controller.core.money.bet_payouts import BetPayouts, held_rule
from controller.core.money.history import History, KnownBet, PastRound


class BetStatement(TypedDict):
    id: str
    round: int
    player: str
    on: str
    stake: int
    amount: Annotated[int, Meta(description="All that the bet cost.")]
    choice: str | None
    status: Annotated[str, Meta(description="Among them: `accepted`, `won`, `lost`, `push`, `void`.")]
    payout: Annotated[int | None, Meta(description="All that came back; null until that is known.")]


class Statement:
    """Describes a round's bets. Each player's must be given in the order taken, from their first."""

    def __init__(self, history: History, past: PastRound) -> None:
        self._history = history
        self._past = past
        self._rules = rules = history.rules_of(past.number)
        self._is_open = past.status == "open"
        outcome = None if self._is_open else past.result
        self.payouts = BetPayouts(rules, outcome, held_rule(history, rules, past.number, outcome))

    def describe(self, bets: Sequence[KnownBet]) -> list[BetStatement]:
        choices = self._history.choices_in(self._past.number, {bet.player or "" for bet in bets}).choices
        statements: list[BetStatement] = []
        payout: int | None
        for bet in bets:
            player, on, stake = bet.player or "", bet.on, bet.stake
            if bet.withdrawn:
                amount = stake * self._rules.known_wager(on).chip_count
                choice, status, payout = None, "withdrawn", amount
            else:
                choice = choices[on].get(player)
                status, amount, payout = self.payouts.of(player, on, stake, choice)
                if self._is_open:
                    status, payout = "accepted", None
                elif status == HELD_STATUS:
                    payout = None
            statements.append(
                {
                    "id": bet.id,
                    "round": bet.round,
                    "player": player,
                    "on": on,
                    "stake": stake,
                    "amount": amount,
                    "choice": choice,
                    "status": status,
                    "payout": payout,
                }
            )
        return statements
