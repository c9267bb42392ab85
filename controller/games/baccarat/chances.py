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
_Ending = tuple[Cards, tuple[tuple[int, int], ...]]  # the third cards, and each side's total and length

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
    endings: dict[tuple[int, ...], list[_Ending]] = {}  # they follow from the two totals alone
    for opening, ways in _openings(decks).items():
        hands = deal(opening)
        totals, pairs = tuple(map(total, hands)), tuple(map(is_pair, hands))
        if totals not in endings:
            endings[totals] = list(_endings((), hands))
        gone = [points(card) for card in opening]
        left = {card: (4 if points(card) else 16) * decks - gone.count(points(card)) for card in _BY_POINTS}
        for drawn, shape in endings[totals]:
            count = ways * perm(
                52 * decks - len(opening) - len(drawn), LONGEST_HAND - len(opening) - len(drawn)
            )
            for dealt, card in enumerate(drawn):
                count *= left[card] - drawn[:dealt].count(card)
            if count:
                counts[examples.setdefault((shape, pairs), opening + drawn)] += count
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


def _endings(drawn: Cards, hands: Hands) -> Iterator[_Ending]:
    if hands.next_card is None:
        yield drawn, tuple((total(side), len(side)) for side in hands)
    else:
        for card in _BY_POINTS:
            yield from _endings((*drawn, card), hands.after(card))
