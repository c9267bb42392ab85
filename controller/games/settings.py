"""The settings that make up a table's rules. The journal records them, so old rounds keep theirs."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from controller.games.wheels import WheelKind
from drivers.settings import Section

# With this ceiling no round can pay a player anything near 2^53.
Limit = Annotated[int, Field(ge=1, le=10**12)]
Odds = Annotated[int, Field(ge=1, le=100)]


class Limits(Section):
    inside_min: Limit = 100
    inside_max: Limit = 10_000
    outside_min: Limit = 500
    outside_max: Limit = 200_000
    round_max: Limit | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.inside_min > self.inside_max:
            raise ValueError("inside_min is above inside_max: lower the one or raise the other")
        if self.outside_min > self.outside_max:
            raise ValueError("outside_min is above outside_max: lower the one or raise the other")
        if self.round_max is not None and self.round_max < min(self.inside_min, self.outside_min):
            raise ValueError("round_max is below both minimums, so nobody could bet: raise it")
        return self


class RouletteSettings(Section):
    wheel: WheelKind = "single_zero"
    zero_rule: Literal["lose", "la_partage", "en_prison"] = "lose"
    min_rotations: int = Field(default=3, ge=3, le=20)
    dolly: Literal["auto", "croupier", "witness"] = "auto"
    unread: Literal["no_spin", "supervisor"] = "no_spin"


class PayTable(Section):
    spread_1: Odds = 5
    spread_2: Odds = 4
    spread_3: Odds = 2
    spread_4_or_more: Odds = 1
    three_of_a_kind: Odds = 11


class RedDogSettings(Section):
    decks: int = Field(default=1, ge=1, le=8)
    shuffle: Literal["every_hand", "cut_card"] = "every_hand"
    cut_card_percent: int = Field(default=75, ge=10, le=80)  # of the shoe dealt before a shuffle is due
    burn_after_shuffle: int = Field(default=0, ge=0, le=10)
    burn_each_hand: int = Field(default=0, ge=0, le=3)
    pays: PayTable = PayTable()


class HouseRules(Section):
    """Everything that decides how a round is played and paid."""

    game: Literal["roulette", "red_dog"]
    currency: str
    betting_seconds: float
    decision_seconds: float
    result_seconds: float
    resume: Literal["supervisor", "auto"]
    limits: Limits
    roulette: RouletteSettings = RouletteSettings()
    red_dog: RedDogSettings = RedDogSettings()
