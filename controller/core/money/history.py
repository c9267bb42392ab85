"""What the table asks of its past, which the journal answers, and what a past round has come to by now."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Literal, Protocol, TypedDict

from msgspec import Struct

from controller.core.events import HeldStake, Outcome, StoredReply
from controller.core.money.book import Book
from controller.core.money.rules import HALF_BACK, HELD, AnyRules, PayoutRule
from controller.core.money.settlement import by_player, held_stake_outcome, settle

RoundStatus = Literal["open", "settled", "void"]


class KnownBet(Struct, frozen=True, gc=False):
    """An id that has been used. One that was blocked before its bet arrived has no player."""

    id: str
    round: int
    player: str | None
    on: str
    stake: int
    withdrawn: bool
    place: int = 0  # among all the journal's bets
    archived: bool = False  # and then only its id and round are known


class RoundSummary(TypedDict):
    round: int
    status: RoundStatus
    result: Outcome | None
    corrected: bool
    opened_at: str
    croupier: str | None


@dataclass(frozen=True, slots=True)
class PastRound:
    """A round as it stands now, corrections included."""

    number: int
    status: RoundStatus
    result: Outcome | None
    closed_after: bool  # the table closed before another round opened
    corrected: bool
    opened_at: str
    croupier: str | None

    def summary(self) -> RoundSummary:
        return {
            "round": self.number,
            "status": self.status,
            "result": self.result,
            "corrected": self.corrected,
            "opened_at": self.opened_at,
            "croupier": self.croupier,
        }


class History(Protocol):
    def answered(self, route: str, request_id: str) -> StoredReply | None: ...

    def known_bets(self, ids: list[str]) -> dict[str, KnownBet]: ...

    def round(self, number: int) -> PastRound | None: ...

    def archive_of(self, number: int) -> str | None:
        """The name of the file to which that round has been moved."""

    def rounds_from(self, number: int, backwards: bool = False) -> Iterator[PastRound]: ...

    def last_correction(self) -> int:
        """The number of the newest record that corrects any round, or 0."""

    def rules_of(self, number: int) -> AnyRules: ...

    def book_of(self, number: int) -> Book:
        """The bets that stood in that round, with the choices made on them."""

    def choices_in(self, number: int, players: Set[str] | None = None) -> Book:
        """The choices made in a round, by anyone or by those players, with the total that each covers."""


def held_stake_outcome_since(history: History, rules: AnyRules, number: int, position: str) -> PayoutRule:
    """What has become of a stake that was held there when round `number` ended."""
    return held_stake_end(history, rules, number, position)[0]


def held_stake_end(
    history: History, rules: AnyRules, number: int, position: str
) -> tuple[PayoutRule, int | None]:
    """That stake's outcome, with the round that judged it or after which the table closed."""
    for past in history.rounds_from(number):
        ruled = past.number > number and past.status == "settled"
        if (
            ruled
            and past.result
            and (payout_rule := held_stake_outcome(rules, position, past.result)) is not HELD
        ):
            return payout_rule, past.number
        if past.closed_after:
            return HALF_BACK, past.number
    return HELD, None


def total_paid(
    history: History, rules: AnyRules, number: int, book: Book, held: list[HeldStake], result: Outcome | None
) -> tuple[Counter[str], list[HeldStake]]:
    """What a round's bets and the stakes `held` before it have paid so far, and what is still held."""
    payouts, newly_held = settle(rules, book, result, number) if result else (book.stakes(), [])
    paid, still_held = Counter(payouts), []
    stakes = [*held, *newly_held]
    for position in {stake["on"] for stake in stakes}:
        there = [stake for stake in stakes if stake["on"] == position]
        payout_rule = held_stake_outcome(rules, position, result) if result else HELD
        if payout_rule is HELD:
            payout_rule = held_stake_outcome_since(history, rules, number, position)
        paid.update(by_player(there, payout_rule))
        still_held += there if payout_rule is HELD else []
    return paid, still_held
