"""What each bet of a round has come to, worked out from the round as it stands now."""

from typing import Annotated, TypedDict

from msgspec import Meta

from controller.core.events import Outcome
from controller.core.money.book import Book
from controller.core.money.history import History, KnownBet, PastRound, held_stake_outcome_since, total_paid
from controller.core.money.rules import HELD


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
    def __init__(self, history: History, past: PastRound) -> None:
        self._history = history
        self._past = past
        self._rules = history.rules_of(past.number)

    def describe(self, bet: KnownBet) -> BetStatement:
        choice = None if bet.withdrawn else self._history.choice_on(bet)
        amount = sum(self._book(bet, bet.stake, choice).stakes().values())
        payout: int | None
        if bet.withdrawn:
            status, payout = "withdrawn", amount
        elif self._past.status == "open":
            status, payout = "accepted", None
        elif self._past.result is None:
            status, payout = "void", amount
        else:
            status, payout = self._settled(bet, self._past.result, choice)
        return {
            "id": bet.id,
            "round": bet.round,
            "player": bet.player or "",
            "on": bet.on,
            "stake": bet.stake,
            "amount": amount,
            "choice": choice,
            "status": status,
            "payout": payout,
        }

    def _settled(self, bet: KnownBet, result: Outcome, choice: str | None) -> tuple[str, int | None]:
        positions = dict(self._rules.known_wager(bet.on).chips)
        payout_rule = max(
            (self._rules.payout_rule(each, result, choice) for each in positions), key=lambda t: t.returns
        )
        if payout_rule is HELD:
            payout_rule = held_stake_outcome_since(self._history, self._rules, bet.round, bet.on)
        if payout_rule is HELD:
            return payout_rule.status, None
        if payout_rule.returns.denominator == 1:
            return payout_rule.status, self._paid(bet, bet.stake, choice)
        # A player's total is rounded once, so each bet gets what it added to the payout on that total.
        before = self._history.staked_before(bet)
        return payout_rule.status, self._paid(bet, before + bet.stake, choice) - self._paid(
            bet, before, choice
        )

    def _paid(self, bet: KnownBet, stake: int, choice: str | None) -> int:
        book = self._book(bet, stake, choice)
        return total_paid(self._history, self._rules, bet.round, book, [], self._past.result)[0].total()

    def _book(self, bet: KnownBet, stake: int, choice: str | None) -> Book:
        """A round with nothing in it but this stake."""
        book = Book()
        book.add(bet.id, "", self._rules.known_wager(bet.on), stake)
        if choice:
            book.choices[bet.on][""] = choice
        return book
