"""What a record moves to and from players, bet by bet. The journal itself keeps only each player's total.

A transfer's id holds its place in its record's list, so the order in which they are made here never changes.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from controller.core import events
from controller.core.events import Amounts, Event, HeldStake, Outcome
from controller.core.money.bet_payouts import BetPayouts, HeldRule, held_rule, share
from controller.core.money.corrections import stakes_held_before
from controller.core.money.history import History, KnownBet
from controller.core.money.rules import FREED, HALF_BACK, HELD, cost_of
from controller.core.money.settlement import by_player

Kind = Literal["stake", "payout", "refund", "correction"]
StandingBets = Callable[[int], dict[str, list[KnownBet]]]  # a round's, by player, in the order taken

MOVES_MONEY = (
    *(events.BetsAccepted, events.BetWithdrawn, events.Decided),
    *(events.RoundSettled, events.RoundVoid, events.RoundCorrected, events.TableClosed),
)


class Move(NamedTuple):
    bet: str
    player: str
    round: int  # in which the bet was placed
    kind: Kind
    amount: int  # towards the player


class Unbalanced(Exception):
    """The bets' shares do not add up to what the record moved."""


def moves_of(event: Event, history: History, standing: StandingBets) -> list[Move]:
    """`history` must end just before the event."""
    moves, recorded = _MoveBuilder(history, standing).of(event)
    if recorded is not None:
        sums: Counter[str] = Counter()
        for move in moves:
            sums[move.player] += move.amount
        if sums != Counter(recorded):
            raise Unbalanced
    return moves


def paid_through(history: History) -> int:
    """The last round such that no bet in it, or before it, waits for a result or is held over."""
    newest = next(history.rounds_from(2**62, backwards=True), None)
    if newest is None:
        return 0
    ended = newest.number - (newest.status == "open")
    held = stakes_held_before(history, history.rules_of(newest.number), ended + 1)
    return min((stake["round"] - 1 for stake in held), default=ended)


class _MoveBuilder:
    def __init__(self, history: History, standing: StandingBets) -> None:
        self._history = history
        self._standing = standing

    def of(self, event: Event) -> tuple[list[Move], Amounts | None]:
        """The moves, and each player's total as the record itself gives it."""
        number = event.round
        match event:
            case events.BetsAccepted():
                wager_for = cache(self._history.rules_of(number).known_wager)
                costs = ((bet, bet["stake"] * wager_for(bet["on"]).chip_count) for bet in event.bets)
                return [Move(bet["id"], bet["player"], number, "stake", -cost) for bet, cost in costs], None
            case events.BetWithdrawn():
                return [Move(event.bet, event.player, number, "refund", event.amount)], None
            case events.Decided() if event.cost:
                bets = (bet for bet in self._standing(number)[event.player] if bet.on == event.on)
                raises = ((bet, -cost_of(event.choice, bet.stake)) for bet in bets)
                return _moves("stake", raises), {event.player: -event.cost}
            case events.RoundVoid() if event.payouts:
                return _moves("refund", self._paid(number, None)), event.payouts
            case events.RoundSettled() if event.payouts or event.freed:
                paid = [*self._paid(number, event.result), *self._released(event.freed, lambda on: FREED)]
                return _moves("payout", paid), Counter(event.payouts) + Counter(by_player(event.freed))
            case events.TableClosed() if event.payouts:
                held = stakes_held_before(self._history, self._history.rules_of(number), number + 1)
                return _moves("payout", self._released(held, lambda on: HALF_BACK)), event.payouts
            case events.RoundCorrected():
                changes = Counter(event.payouts)
                changes.subtract(event.reversed)
                return self._corrected(number, event.previous, event.result), changes
        return [], None

    def _corrected(self, number: int, previous: Outcome | None, result: Outcome | None) -> list[Move]:
        """Gains come first, so that they can cover what the same player loses."""
        rules = self._history.rules_of(number)
        held = stakes_held_before(self._history, rules, number)
        changes: Counter[KnownBet] = Counter()
        for sign, outcome in ((-1, previous), (1, result)):
            payout_rule = held_rule(self._history, rules, number, outcome)
            for bet, amount in (
                *self._paid(number, outcome, payout_rule),
                *self._released(held, payout_rule),
            ):
                changes[bet] += sign * amount
        return _moves("correction", sorted(changes.items(), key=lambda change: change[1] < 0))

    def _paid(
        self, number: int, outcome: Outcome | None, if_held: HeldRule = lambda on: HELD
    ) -> Iterator[tuple[KnownBet, int]]:
        """What each of a round's own bets gets back. No outcome is a void round."""
        payouts = BetPayouts(self._history.rules_of(number), outcome, if_held)
        choices = self._history.choices_in(number).choices
        for player, bets in self._standing(number).items():
            for bet in bets:
                yield bet, payouts.of(player, bet.on, bet.stake, choices[bet.on].get(player))[2]

    def _released(self, held: list[HeldStake], payout_rule: HeldRule) -> Iterator[tuple[KnownBet, int]]:
        """What the bets behind stakes from earlier rounds get back."""
        for stake in held:
            before = 0
            for bet in self._standing(stake["round"])[stake["player"]]:
                if bet.on == stake["on"]:
                    yield bet, share(payout_rule(bet.on), before, bet.stake)
                    before += bet.stake


def _moves(kind: Kind, amounts: Iterable[tuple[KnownBet, int]]) -> list[Move]:
    return [Move(bet.id, bet.player or "", bet.round, kind, amount) for bet, amount in amounts if amount]
