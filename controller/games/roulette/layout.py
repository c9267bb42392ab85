"""The positions on a roulette layout, and the call bets that spread over them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from controller.core.money.rules import Wager
from controller.games.roulette.wheels import POCKETS, RED, WheelKind

MAX_NEIGHBOURS = 9
EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")

_ZERO_POSITIONS: dict[WheelKind, dict[str, str]] = {
    "single_zero": {"split": "0/1 0/2 0/3", "trio": "0/1/2 0/2/3", "first_four": "0/1/2/3"},
    "double_zero": {
        "split": "0/00 0/1 0/2 00/2 00/3",
        "trio": "0/1/2 0/00/2 00/2/3",
        "top_line": "0/00/1/2/3",
    },
}
_PAYS = {"straight": 35, "split": 17, "street": 11, "trio": 11, "corner": 8, "first_four": 8}
_PAYS |= {"top_line": 6, "six_line": 5, "dozen": 2, "column": 2} | dict.fromkeys(EVEN_MONEY, 1)

_SECTORS = {
    "voisins": "0/2/3 0/2/3 4/7 12/15 18/21 19/22 25/26/28/29 25/26/28/29 32/35",
    "tiers": "5/8 10/11 13/16 23/24 27/30 33/36",
    "orphelins": "1 6/9 14/17 17/20 31/34",
    "jeu-zero": "0/3 12/15 26 32/35",
}


@dataclass(frozen=True, slots=True)
class Position:
    name: str
    kind: str
    pockets: frozenset[str]
    pays: int
    inside: bool


def spell(name: str) -> str:
    """Our spelling of a bet: lower case, with numbers in rising order and 0 before 00."""
    parts = (part.strip() for part in name.lower().split("/"))
    return "/".join(sorted(parts, key=lambda part: (len(part.lstrip("0")), part)))


@cache
def positions(wheel: WheelKind) -> dict[str, Position]:
    found = {
        name: Position(name, kind, frozenset(name.split("/")), _PAYS[kind], inside=True)
        for kind, name in _inside(wheel)
    }
    for name, numbers in _outside().items():
        kind = name.partition("-")[0]
        found[name] = Position(name, kind, frozenset(map(str, numbers)), _PAYS[kind], inside=False)
    return found


@cache
def wagers(wheel: WheelKind) -> dict[str, Wager]:
    singles = ((place.name, place.kind, [place.name]) for place in positions(wheel).values())
    return {
        name: Wager(name, kind, tuple(Counter(chips).items()), len(chips))
        for name, kind, chips in (*singles, *_call_bets(wheel))
    }


def _inside(wheel: WheelKind) -> Iterator[tuple[str, str]]:
    for pocket in spell("/".join(POCKETS[wheel])).split("/"):
        yield "straight", pocket
    for kind, names in _ZERO_POSITIONS[wheel].items():
        for name in names.split():
            yield kind, name
    # Each shape is so many columns by so many rows of the three-column grid.
    shapes = (("split", 2, 1), ("split", 1, 2), ("street", 3, 1), ("corner", 2, 2), ("six_line", 3, 2))
    for kind, columns, rows in shapes:
        for top in range(13 - rows):
            for left in range(4 - columns):
                cells = (
                    (top + row) * 3 + left + column + 1 for row in range(rows) for column in range(columns)
                )
                yield kind, "/".join(map(str, cells))


def _outside() -> dict[str, list[int]]:
    numbers = list(range(1, 37))
    return {
        **{f"dozen-{n + 1}": numbers[12 * n : 12 * n + 12] for n in range(3)},
        **{f"column-{n + 1}": numbers[n::3] for n in range(3)},
        "red": [n for n in numbers if str(n) in RED],
        "black": [n for n in numbers if str(n) not in RED],
        "odd": numbers[0::2],
        "even": numbers[1::2],
        "low": numbers[:18],
        "high": numbers[18:],
    }


def _call_bets(wheel: WheelKind) -> Iterator[tuple[str, str, list[str]]]:
    pockets = POCKETS[wheel]
    if wheel == "single_zero":
        for name, chips in _SECTORS.items():
            yield name, name, chips.split()
    for digit in "0123456789":
        yield f"finale-{digit}", "finale", [pocket for pocket in pockets if pocket.endswith(digit)]
    for index, pocket in enumerate(pockets):
        for reach in range(1, MAX_NEIGHBOURS + 1):
            around = [pockets[(index + step) % len(pockets)] for step in range(-reach, reach + 1)]
            yield f"neighbours-{pocket}-{reach}", "neighbours", around
        holding = [place for place in positions(wheel).values() if place.inside and pocket in place.pockets]
        yield f"complete-{pocket}", "complete", [place.name for place in holding for _ in place.pockets]
