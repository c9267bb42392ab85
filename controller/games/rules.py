"""What the table needs to know of any game in order to take and settle its bets."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

# {"pocket": "17"} or {"cards": ["2S", "TH", "5D"]}, as the journal and the API write it.
Outcome = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Wager:
    """What a player can name: one position, or a call bet spread over several."""

    name: str
    kind: str
    chips: tuple[tuple[str, int], ...]  # each position, with its number of chips
    chip_count: int


@dataclass(frozen=True, slots=True)
class Terms:
    """What becomes of a player's total on one position."""

    returns: Fraction  # times that total, stake included
    imprisoned: bool = False

    def paid_on(self, total: int) -> int:
        """Rounded up: an odd unit goes to the player."""
        return -(-total * self.returns.numerator // self.returns.denominator)


LOSES = Terms(Fraction(0))
HALF_BACK = Terms(Fraction(1, 2))
IMPRISONED = Terms(Fraction(0), imprisoned=True)

RAISE = "raise"  # the one choice that costs money: the player's total on the position, again


class Rules(ABC):
    @abstractmethod
    def wager(self, name: str) -> Wager | None:
        """The wager that a player's spelling stands for, if there is one."""

    def known_wager(self, name: str) -> Wager:
        """The wager of a bet that has already been accepted."""
        wager = self.wager(name)
        if wager is None:
            raise ValueError(f"{name!r} is no bet")
        return wager

    @abstractmethod
    def wagers(self) -> list[Wager]:
        """Every wager on offer."""

    @abstractmethod
    def limits(self, position: str) -> tuple[int, int]:
        """The least and most that a player may have there."""

    @abstractmethod
    def choices(self, position: str, so_far: Outcome) -> tuple[str, ...]:
        """What a player there may choose at this point of the round. The first is the default."""

    @abstractmethod
    def terms(self, position: str, outcome: Outcome, choice: str | None) -> Terms:
        """`choice` is None if none was made, and may be one that this outcome would not have offered."""

    @abstractmethod
    def outcome(self, stated: Outcome) -> Outcome:
        """An outcome that a person typed, spelt our way. Raises ValueError if it cannot happen."""

    @abstractmethod
    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        """Every outcome with its chance, grouped by what players know when they choose."""

    def seen_when_choosing(self, outcome: Outcome) -> Outcome:
        return outcome
