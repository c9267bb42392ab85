"""Cards, written as rank then suit."""

from collections import Counter
from typing import TypedDict

from controller.core.events import Outcome

RANKS = "23456789TJQKA"
SUITS = "SHDC"


class Hand(TypedDict):
    cards: list[str]  # in the order dealt


def describe(outcome: Outcome) -> str:
    return " ".join(outcome["cards"])


def rank(card: str) -> int:
    return RANKS.index(card[0])


def parse_card(text: object) -> str:
    card = str(text).strip().upper().replace("10", "T")
    if len(card) != 2 or card[0] not in RANKS or card[1] not in SUITS:
        raise ValueError(f'{text!r:.20} is no card: write rank then suit, such as "QS" or "TH"')
    return card


def stated_cards(stated: Outcome, decks: int) -> list[str]:
    """The cards of a result that a person typed. Raises ValueError if this shoe cannot deal them."""
    if not isinstance(stated.get("cards"), list) or "pocket" in stated:
        raise ValueError('a hand lists its cards in the order dealt, such as {"cards": ["2S", "TH", ...]}')
    cards = [parse_card(card) for card in stated["cards"]]
    if max(Counter(cards).values(), default=0) > decks:
        raise ValueError("that hand holds more copies of a card than the shoe does")
    return cards
