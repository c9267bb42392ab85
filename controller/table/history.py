"""What the table asks of its past. The journal answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from controller.games.rules import Outcome, Rules
from controller.table.book import Book
from controller.table.events import Reply
from controller.table.settlement import PrisonStake


class KnownBet(NamedTuple):
    """An id that has been used. One that was blocked before its bet arrived has no player."""

    id: str
    round: int
    player: str | None
    on: str
    stake: int
    withdrawn: bool


@dataclass(frozen=True, slots=True)
class PastRound:
    """A round as it stands now, corrections included."""

    number: int
    status: str  # "open", "settled" or "void"
    result: Outcome | None
    closed_after: bool  # the table closed before another round opened
    corrected: bool
    opened_at: str
    croupier: str | None

    def summary(self) -> Reply:
        return {
            "round": self.number,
            "status": self.status,
            "result": self.result,
            "corrected": self.corrected,
            "opened_at": self.opened_at,
            "croupier": self.croupier,
        }


class History(Protocol):
    def answer(self, route: str, request_id: str) -> tuple[str, Reply] | None:
        """The digest of the request that used this id, and the reply that it got."""

    def known_bets(self, ids: list[str]) -> dict[str, KnownBet]: ...

    def round(self, number: int) -> PastRound | None: ...

    def rounds_from(self, number: int, backwards: bool = False) -> Iterator[PastRound]: ...

    def rules_of(self, number: int) -> Rules: ...

    def book_of(self, number: int) -> Book:
        """The bets that stood in that round, with the choices made on them."""

    def chose_prison(self, number: int) -> list[PrisonStake]: ...
