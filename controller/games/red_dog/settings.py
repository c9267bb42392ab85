"""The `[red_dog]` section."""

from typing import Annotated

from pydantic import Field

from controller.games.cards.settings import CardSettings
from drivers.settings import DeviceSettings, Section, ShoeSettings

TEMPLATE = """
[red_dog]
# confirm = "croupier"       # who compares each hand with the table before it is paid; or "auto": nobody
# decks = 1
# shuffle = "every_hand"     # or "cut_card"
"""

Odds = Annotated[int, Field(ge=1, le=100)]


class PayTable(Section):
    spread_1: Odds = 5
    """A win on a spread of one pays this to 1."""
    spread_2: Odds = 4
    """A win on a spread of two pays this to 1."""
    spread_3: Odds = 2
    """A win on a spread of three pays this to 1."""
    spread_4_or_more: Odds = 1
    """A win on a wider spread pays this to 1."""
    three_of_a_kind: Odds = 11
    """Three of a kind pays this to 1."""


class RedDogSettings(CardSettings):
    burn_after_shuffle: int = Field(default=0, ge=0, le=10)
    """How many cards are burnt after a shuffle."""
    burn_each_hand: int = Field(default=0, ge=0, le=3)
    """How many cards are burnt before each hand."""
    pays: PayTable = PayTable()

    def burns_after_shuffle(self, first_card: str | None) -> int:
        return self.burn_after_shuffle

    def burns_each_hand(self) -> int:
        return self.burn_each_hand

    def check_device(self, device: DeviceSettings) -> None:
        if isinstance(device, ShoeSettings) and device.runs_baccarat:
            raise ValueError(
                f"shoe.driver: the {device.driver} shoe runs baccarat itself, and stops at any card that "
                'baccarat would not draw, so it cannot deal Red Dog: set game = "baccarat", or use a scanner'
            )
