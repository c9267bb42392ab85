"""Which code is printed on which card."""

from collections.abc import Mapping
from dataclasses import dataclass

RANKS = "A23456789TJQK"
SUITS = "SHCD"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

RANK_NAMES = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
SUIT_NAMES = ("spades", "hearts", "clubs", "diamonds")

NO_READ = "NR"  # what a scanner sends for a card that it saw and could not read


@dataclass(frozen=True)
class CardMap:
    name: str
    cards: Mapping[str, str]  # by code

    def card_for(self, code: str) -> str | None:
        """Only an exact code is a card: there is no check digit to vouch for a near one."""
        return self.cards.get(code)


def card_name(card: str) -> str:
    return f"{RANK_NAMES[RANKS.index(card[0])]} of {SUIT_NAMES[SUITS.index(card[1])]}"


def _numbered(name: str, suit_marks: str, ending: str) -> CardMap:
    codes = (f"{mark}{rank:02}{ending}" for mark in suit_marks for rank in range(1, 14))
    return CardMap(name, dict(zip(codes, DECK, strict=True)))


DIGITS = _numbered("digits", "1234", "0")
LETTERS = _numbered("letters", "AHCD", "")
BUILT_IN = {card_map.name: card_map for card_map in (DIGITS, LETTERS)}
