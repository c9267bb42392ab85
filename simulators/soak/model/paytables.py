"""The layout and the odds, written out again from the rules of the games."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

# Clockwise.
WHEELS = {
    "single_zero": (
        "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26"
    ).split(),
    "double_zero": (
        "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 "
        "00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2"
    ).split(),
}
ZEROS = ("0", "00")
EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")
RANKS = "23456789TJQKA"

_RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}
_OUTSIDE_NUMBERS = {
    "red": _RED,
    "black": set(range(1, 37)) - _RED,
    "odd": range(1, 37, 2),
    "even": range(2, 37, 2),
    "low": range(1, 19),
    "high": range(19, 37),
    **{f"dozen-{n}": range(12 * n - 11, 12 * n + 1) for n in (1, 2, 3)},
    **{f"column-{n}": range(n, 37, 3) for n in (1, 2, 3)},
}
OUTSIDE = {name: frozenset(map(str, numbers)) for name, numbers in _OUTSIDE_NUMBERS.items()}
_INSIDE_ODDS = {1: 35, 2: 17, 3: 11, 4: 8, 5: 6, 6: 5}  # by the count of numbers covered
_WITH_ZERO = {
    "single_zero": "0 0/1 0/2 0/3 0/1/2 0/2/3 0/1/2/3",
    "double_zero": "0 00 0/00 0/1 0/2 00/2 00/3 0/1/2 0/00/2 00/2/3 0/00/1/2/3",
}
_SECTORS = {
    "voisins": "0/2/3 0/2/3 4/7 12/15 18/21 19/22 25/26/28/29 25/26/28/29 32/35",
    "tiers": "5/8 10/11 13/16 23/24 27/30 33/36",
    "orphelins": "1 6/9 14/17 17/20 31/34",
    "jeu-zero": "0/3 12/15 26 32/35",
}

Chips = Mapping[str, int]  # by position


def _inside(wheel: str) -> list[str]:
    shapes: list[Sequence[int]] = []
    for n in range(1, 37):
        has_right, has_below, starts_row = n % 3 != 0, n <= 33, n % 3 == 1
        shapes += [[n]]
        shapes += [[n, n + 1]] * has_right + [[n, n + 3]] * has_below
        shapes += [[n, n + 1, n + 3, n + 4]] * (has_right and has_below)
        shapes += [range(n, n + 3)] * starts_row + [range(n, n + 6)] * (starts_row and has_below)
    return _WITH_ZERO[wheel].split() + ["/".join(map(str, shape)) for shape in shapes]


@cache
def wagers(wheel: str | None) -> dict[str, Chips]:
    """Every bet on a table with this wheel. A Red Dog table has none."""
    if wheel is None:
        return {"ante": {"ante": 1}}
    ring, inside = WHEELS[wheel], _inside(wheel)
    bets: dict[str, Chips] = {name: {name: 1} for name in (*inside, *OUTSIDE)}
    for digit in "0123456789":
        bets[f"finale-{digit}"] = {pocket: 1 for pocket in ring if pocket.endswith(digit)}
    for place, pocket in enumerate(ring):
        holding = (position for position in inside if pocket in position.split("/"))
        bets[f"complete-{pocket}"] = {position: position.count("/") + 1 for position in holding}
        for reach in range(1, 10):
            near = (ring[(place + step) % len(ring)] for step in range(-reach, reach + 1))
            bets[f"neighbours-{pocket}-{reach}"] = dict.fromkeys(near, 1)
    if wheel == "single_zero":
        bets |= {name: Counter(chips.split()) for name, chips in _SECTORS.items()}
    return bets


def chips_of(wheel: str | None, on: str) -> Chips | None:
    """Numbers come in any order, and names in any case."""
    parts = sorted(on.lower().split("/"), key=lambda part: (part.zfill(2), len(part)))
    return wagers(wheel).get("/".join(parts))


def half(amount: int) -> int:
    return amount - amount // 2  # an odd unit goes to the player


def roulette_return(position: str, amount: int, pocket: str, zero_rule: str) -> int:
    """What comes back, stake included, of an amount that does not go to prison."""
    if position not in OUTSIDE:
        numbers = position.split("/")
        return amount * (_INSIDE_ODDS[len(numbers)] + 1) if pocket in numbers else 0
    if pocket in OUTSIDE[position]:
        return amount * (2 if position in EVEN_MONEY else 3)
    return half(amount) if pocket in ZEROS and position in EVEN_MONEY and zero_rule != "lose" else 0


def gap(cards: Sequence[str]) -> int:
    """How far apart the first two ranks are: 0 for a pair, 1 if they are consecutive."""
    return abs(RANKS.index(cards[0][0]) - RANKS.index(cards[1][0]))


def is_whole_hand(cards: Sequence[str]) -> bool:
    return len(cards) >= 2 and len(cards) == (2 if gap(cards) == 1 else 3)


def red_dog_return(ante: int, raised: bool, cards: Sequence[str], pays: Mapping[str, int]) -> int:
    staked = ante * (1 + raised)
    if gap(cards) == 1:
        return staked
    first, second, third = (RANKS.index(card[0]) for card in cards)
    if first == second:
        return staked + ante * pays["three_of_a_kind"] * (third == first)
    if not min(first, second) < third < max(first, second):
        return 0
    return staked * (1 + pays.get(f"spread_{gap(cards) - 1}", pays["spread_4_or_more"]))
