"""Counts every way that a fresh shoe can deal a hand, by the drawing rules that deal real ones."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import perm

from controller.games.baccarat.hand import Hands, deal, is_pair, points, total
from controller.games.cards.deck import RANKS

LONGEST_HAND = 6

Cards = tuple[str, ...]

# Suits are equal, so one stands for all. After four cards only points matter, so a ten stands for the faces.
_BY_RANK = [rank + "S" for rank in RANKS]
_BY_POINTS = [rank + "S" for rank in "TA23456789"]


def sequences(decks: int) -> int:
    """In how many orders the top six cards can lie."""
    return perm(52 * decks, LONGEST_HAND)


@cache
def count_hands(decks: int) -> dict[Cards, int]:
    """One hand for all those that every bet treats alike, with the number of sequences that deal them."""
    examples: dict[object, Cards] = {}
    counts: Counter[Cards] = Counter()
    for opening, ways in _openings(decks).items():
        for cards, hands, further_ways in _endings(opening, deal(opening), decks):
            kind = tuple((total(side), len(side), is_pair(side)) for side in hands)
            unused = perm(52 * decks - len(cards), LONGEST_HAND - len(cards))
            counts[examples.setdefault(kind, cards)] += ways * further_ways * unused
    return counts


def _openings(decks: int) -> Counter[Cards]:
    """The first four cards. One example stands for all with the same points and pairs on each side."""
    examples: dict[object, Cards] = {}
    counts: Counter[Cards] = Counter()
    for cards in product(_BY_RANK, repeat=4):
        ways = 1
        for dealt, card in enumerate(cards):
            ways *= 4 * decks - cards[:dealt].count(card)
        kind = tuple((*sorted(map(points, side)), is_pair(side)) for side in (cards[::2], cards[1::2]))
        counts[examples.setdefault(kind, cards)] += ways
    return counts


def _endings(cards: Cards, hands: Hands, decks: int) -> Iterator[tuple[Cards, Hands, int]]:
    """Each hand that can come of these cards, and in how many ways its further cards can be drawn."""
    if hands.next_card is None:
        yield cards, hands, 1
        return
    gone = [points(card) for card in cards]
    for card in _BY_POINTS:
        left = (4 if points(card) else 16) * decks - gone.count(points(card))
        if left:
            for whole, ended, ways in _endings((*cards, card), hands.after(card), decks):
                yield whole, ended, left * ways
