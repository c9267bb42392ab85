"""The keys that every card game's section has."""

from typing import ClassVar, Literal

from pydantic import Field

from controller.core.settings import GameSettings


class CardSettings(GameSettings):
    FORMER_DEFAULTS: ClassVar[dict[str, object]] = {"confirm": "auto"}

    confirm: Literal["croupier", "auto"] = "croupier"
    """Who compares each hand with the table before it is paid. `auto` pays on the shoe's word alone."""
    decks: int = Field(default=1, ge=1, le=8)
    """How many decks the shoe holds."""
    shuffle: Literal["every_hand", "cut_card"] = "every_hand"
    """When a shuffle is due."""
    cut_card_percent: int = Field(default=75, ge=10, le=80)
    """With `cut_card`, a shuffle is due once this much of the shoe is dealt."""
    scanner: Literal["in_shoe", "free_standing"] = "in_shoe"
    """A card can pass a `free_standing` scanner twice, so any repeat within a hand is questioned."""

    def burns_after_shuffle(self, first_card: str | None) -> int:
        """In all. A game may let the first card decide, which is None until it is out."""
        return 0

    def burns_each_hand(self) -> int:
        return 0
