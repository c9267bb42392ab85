"""The settings that make up a table's rules. The journal records them, so old rounds keep theirs."""

import math
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from controller.core.currencies import unrecorded_digits
from controller.core.events import StoredRules
from drivers.settings import DeviceSettings, Section

# With this ceiling no round can pay a player anything near 2^53.
Limit = Annotated[int, Field(ge=1, le=10**12)]
Wallet = Literal["table", "operator"]  # who holds players' balances


class Limits(Section):
    inside_min: Limit = 100
    """The least on a bet at long odds: an inside bet at a wheel, or a tie or a side bet at cards."""
    inside_max: Limit = 10_000
    """The most that one player may have on such a position."""
    outside_min: Limit = 500
    """The least on a main bet: an outside bet at a wheel, or player, banker or the ante at cards."""
    outside_max: Limit = 200_000
    """The most that one player may have on such a position."""
    round_max: Limit | None = None
    """The most that one player may bet in a round. Unset, there is no such limit."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.inside_min > self.inside_max:
            raise ValueError("inside_min is above inside_max: lower the one or raise the other")
        if self.outside_min > self.outside_max:
            raise ValueError("outside_min is above outside_max: lower the one or raise the other")
        if self.round_max is not None and self.round_max < min(self.inside_min, self.outside_min):
            raise ValueError("round_max is below both minimums, so nobody could bet: raise it")
        return self

    @property
    def inside(self) -> tuple[int, int]:
        return self.inside_min, self.inside_max

    @property
    def outside(self) -> tuple[int, int]:
        return self.outside_min, self.outside_max


class GameSettings(Section):
    """A game's own section of the configuration. Every key has a default."""

    NEED_A_RESTART: ClassVar[tuple[str, ...]] = ()  # keys that a reload leaves as they are
    # What a journal's rules mean by a key that they lack, because it did not exist when they were stored.
    FORMER_DEFAULTS: ClassVar[dict[str, object]] = {}

    @property
    def pockets(self) -> Sequence[str]:
        """The wheel's pockets, clockwise from zero, in a game that has a wheel."""
        return ()

    def for_device(self, device: DeviceSettings) -> Self:
        """These settings, with the defaults that depend on the device."""
        return self

    def check_device(self, device: DeviceSettings) -> None:
        """Raises ValueError, naming the key, if the game cannot be played with these settings on it."""


class HouseRules(Section):
    """What decides how a round is played, whatever the game."""

    game: str
    currency: str
    currency_digits: int | None  # None in an older journal, until its owner has said
    betting_seconds: float | Literal["untimed"]
    decision_seconds: float
    result_seconds: float
    resume: Literal["supervisor", "auto"]
    limits: Limits
    wallet: Wallet = "table"

    @property
    def untimed(self) -> bool:
        """The croupier sets the pace, as on a casino floor."""
        return self.betting_seconds == "untimed"

    @property
    def betting_time(self) -> float:
        return math.inf if self.betting_seconds == "untimed" else self.betting_seconds

    @classmethod
    def read(cls, stored: StoredRules) -> Self:
        """Passes over the games' own sections."""
        own = {key: value for key, value in stored.items() if key == "limits" or not isinstance(value, dict)}
        return cls.model_validate({"currency_digits": unrecorded_digits(stored["currency"])} | own)
