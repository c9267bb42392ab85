"""What the table needs to know of any game in order to take and settle its bets."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeVar

from controller.core.events import HELD_STATUS, Outcome
from controller.core.settings import GameSettings, Limits

Settings = TypeVar("Settings", bound=GameSettings)


@dataclass(frozen=True, slots=True)
class Wager:
    """What a player can name: one position, or a call bet spread over several."""

    name: str
    kind: str
    chips: tuple[tuple[str, int], ...]  # each position, with its number of chips
    chip_count: int

    @classmethod
    def on(cls, position: str) -> "Wager":
        return cls(position, position, ((position, 1),), 1)


@dataclass(frozen=True, slots=True)
class PayoutRule:
    """What becomes of a player's total on one position."""

    status: str  # as a bet's statement gives it
    returns: Fraction  # times that total, stake included
    odd_unit_to_player: bool = False

    @classmethod
    def win(cls, odds: int | Fraction, stakes: int = 1) -> "PayoutRule":
        return cls("won", stakes * (Fraction(odds) + 1))

    @classmethod
    def push(cls, stakes: int = 1) -> "PayoutRule":
        return cls("push", Fraction(stakes))

    def paid_on(self, total: int) -> int:
        """The only place where an amount is rounded."""
        paid, remainder = divmod(total * self.returns.numerator, self.returns.denominator)
        return paid + 1 if remainder and self.odd_unit_to_player else paid


LOSES = PayoutRule("lost", Fraction(0))
HALF_BACK = PayoutRule("half", Fraction(1, 2), odd_unit_to_player=True)
HELD = PayoutRule(HELD_STATUS, Fraction(0))  # until a later round frees or takes it, or the table closes
FREED = PayoutRule("freed", Fraction(1))
FORFEITED = PayoutRule("forfeited", Fraction(0))

RAISE = "raise"  # the one choice that costs money: the player's total on the position, again


def cost_of(choice: str | None, total: int) -> int:
    return total if choice == RAISE else 0


class Rules(ABC, Generic[Settings]):
    def __init__(self, settings: Settings, limits: Limits) -> None:
        self.settings = settings
        self._limits = limits

    @abstractmethod
    def wagers(self) -> dict[str, Wager]:
        """Every wager on offer, by name."""

    def spell(self, name: str) -> str:
        """Our spelling of a bet that a player typed."""
        return name.strip().lower()

    def wager(self, name: str) -> Wager | None:
        wagers = self.wagers()
        return wagers.get(name) or wagers.get(self.spell(name))

    def known_wager(self, name: str) -> Wager:
        """The wager of a bet that has already been accepted."""
        wager = self.wager(name)
        if wager is None:
            raise ValueError(f"{name!r} is no bet")
        return wager

    def limits(self, position: str) -> tuple[int, int]:
        """The least and most that a player may have there."""
        return self._limits.outside

    @cached_property
    def bounds(self) -> dict[str, tuple[int, int]]:
        """`limits` for every position."""
        return {place: self.limits(place) for wager in self.wagers().values() for place, _ in wager.chips}

    def choices(self, position: str, known_outcome: Outcome) -> tuple[str, ...]:
        """What a player there may choose at this point of the round. The first is the default."""
        return ()

    @abstractmethod
    def payout_rule(self, position: str, outcome: Outcome, choice: str | None) -> PayoutRule:
        """`choice` is None if none was made, and may be one that this outcome would not have offered."""

    def keeps_held_stakes(self, outcome: Outcome) -> bool:
        """True if stakes held from earlier rounds stay held after this outcome."""
        return False

    def frees(self, position: str, outcome: Outcome) -> bool:
        """For an outcome that ends the holding: True if the stake goes back, False if the house takes it."""
        return False

    @abstractmethod
    def outcome(self, stated: Outcome) -> Outcome:
        """An outcome that a person typed, spelt our way. Raises ValueError if it cannot happen."""

    @abstractmethod
    def chances(self) -> Iterator[list[tuple[Outcome, Fraction]]]:
        """Every outcome with its chance, grouped by what players know when they choose."""

    def seen_when_choosing(self, outcome: Outcome) -> Outcome:
        return outcome

    def typical_wagers(self) -> dict[str, Wager]:
        """One wager of each kind, which stands for its kin in a table of edges."""
        return {wager.kind: wager for wager in self.wagers().values()}


AnyRules = Rules[Any]
