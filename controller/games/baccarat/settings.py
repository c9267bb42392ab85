"""The `[baccarat]` section."""

from typing import Literal

from pydantic import Field

from controller.games.baccarat.hand import points
from controller.games.cards.settings import CardSettings

TEMPLATE = """\
# inside_min = 100           # for the tie and the side bets; the outside limits are for player and banker
# inside_max = 10_000

[baccarat]
# confirm = "croupier"       # who compares each hand with the table before it is paid; or "auto": nobody
# decks = 8
# commission = "standard"    # banker pays 19 to 20; or "six_pays_half", or "ez" with Dragon 7 and Panda 8
# tie_pays = 8               # or 9
# burn = "first_card"        # after a shuffle, that card and as many more as it counts; or "none"
# shuffle = "cut_card"       # or "every_hand"
# cut_card_percent = 75
"""


class BaccaratSettings(CardSettings):
    decks: int = Field(default=8, ge=1, le=8)
    shuffle: Literal["every_hand", "cut_card"] = "cut_card"
    commission: Literal["standard", "six_pays_half", "ez"] = "standard"
    """Banker pays 19 to 20; or evens, but half on a six; or evens, with a push on a three-card seven."""
    tie_pays: int = Field(default=8, ge=8, le=9)
    """A tie pays this to 1."""
    burn: Literal["first_card", "none"] = "first_card"
    """`first_card` burns the first card after a shuffle, and as many more as it counts."""

    def burns_after_shuffle(self, first_card: str | None) -> int:
        if self.burn == "none":
            return 0
        # Here alone, a ten or a face counts ten.
        return 1 + (points(first_card) or 10) if first_card else 1
