"""The five roads: the charts of a shoe's results that players follow."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Literal, TypedDict

from msgspec import Meta

from controller.core.events import Outcome
from controller.games.baccarat.hand import Side, Winner, is_natural, is_pair, total

ROWS = 6
BIG_EYE, SMALL, COCKROACH = 1, 2, 3  # how many streaks each derived road looks back

Colour = Literal["red", "blue"]


class RoadHand(TypedDict):
    """The facts of a hand that the roads show."""

    round: int
    winner: Winner
    total: Annotated[int, Meta(description="The winning total, or the one that both sides had.")]
    natural: bool
    player_pair: bool
    banker_pair: bool


class Place(TypedDict):
    x: Annotated[int, Meta(description="The column, from 0 at the left.")]
    y: Annotated[int, Meta(description="The row, from 0 at the top to 5.")]


class Bead(Place, RoadHand):
    pass


class BigCell(Bead):
    """A tie has no cell of its own, so its pairs are shown on the cell that counts it."""

    ties: Annotated[int, Meta(description="Those after this hand. The first cell has those before it too.")]


class Mark(Place):
    colour: Colour


class NextMarks(TypedDict):
    """What each derived road would gain. It is null for a road that would still be empty."""

    big_eye: Colour | None
    small: Colour | None
    cockroach: Colour | None


class Counts(TypedDict):
    hands: int
    player: int
    banker: int
    tie: int
    player_pair: int
    banker_pair: int
    natural: int


class Roads(TypedDict):
    bead: list[Bead]
    big: list[BigCell]
    big_eye: list[Mark]
    small: list[Mark]
    cockroach: list[Mark]
    counts: Counts
    next: Annotated[dict[Side, NextMarks], Meta(description="By the side that would win the next hand.")]


def played(number: int, outcome: Outcome) -> RoadHand:
    player, banker = outcome["player"], outcome["banker"]
    return RoadHand(
        round=number,
        winner=outcome["winner"],
        total=max(total(player), total(banker)),
        natural=is_natural(player) or is_natural(banker),
        player_pair=is_pair(player),
        banker_pair=is_pair(banker),
    )


def draw(hands: Sequence[RoadHand]) -> Roads:
    """`hands` are those of one shoe, oldest first."""
    big = _big_road(hands)
    winners = [cell["winner"] for cell in big]
    return Roads(
        bead=[{"x": n // ROWS, "y": n % ROWS, **hand} for n, hand in enumerate(hands)],
        big=big,
        big_eye=_derived_road(winners, BIG_EYE),
        small=_derived_road(winners, SMALL),
        cockroach=_derived_road(winners, COCKROACH),
        counts=_counts(hands),
        next={"player": _next_marks(winners, "player"), "banker": _next_marks(winners, "banker")},
    )


def _big_road(hands: Sequence[RoadHand]) -> list[BigCell]:
    won = [hand for hand in hands if hand["winner"] != "tie"]
    places = _lay_out([hand["winner"] for hand in won])
    cells: list[BigCell] = [{**place, **hand, "ties": 0} for place, hand in zip(places, won, strict=True)]
    wins = 0
    for hand in hands:
        if hand["winner"] != "tie":
            wins += 1
        elif cells:
            cell = cells[max(0, wins - 1)]
            cell["ties"] += 1
            cell["player_pair"] |= hand["player_pair"]
            cell["banker_pair"] |= hand["banker_pair"]
    return cells


def _derived_road(winners: Sequence[str], back: int) -> list[Mark]:
    colours = list(_colours(winners, back))
    return [{**place, "colour": colour} for place, colour in zip(_lay_out(colours), colours, strict=True)]


def _colours(winners: Sequence[str], back: int) -> Iterator[Colour]:
    """Red where the big road repeats its shape of `back` streaks earlier, and blue where not."""
    lengths = _streaks(winners)
    for streak in range(back, len(lengths)):
        if streak > back:
            yield "red" if lengths[streak - 1] == lengths[streak - 1 - back] else "blue"
        for row in range(1, lengths[streak]):
            yield "blue" if lengths[streak - back] == row else "red"


def _next_marks(winners: Sequence[str], side: Side) -> NextMarks:
    def last(back: int) -> Colour | None:  # once a road has begun, every win adds a mark to it
        colours = list(_colours([*winners, side], back))
        return colours[-1] if colours else None

    return NextMarks(big_eye=last(BIG_EYE), small=last(SMALL), cockroach=last(COCKROACH))


def _streaks(signs: Sequence[str]) -> list[int]:
    return [len(list(streak)) for _, streak in groupby(signs)]


def _lay_out(signs: Sequence[str]) -> Iterator[Place]:
    """Each streak runs down a column of its own. At the floor or a taken cell it turns right, for good."""
    taken: set[tuple[int, int]] = set()
    column = 0
    for length in _streaks(signs):
        while (column, 0) in taken:  # under six tails, a streak has to run along the top row
            column += 1
        x, y, turned = column, 0, False
        for _ in range(length):
            taken.add((x, y))
            yield Place(x=x, y=y)
            turned = turned or y == ROWS - 1 or (x, y + 1) in taken
            x, y = (x + 1, y) if turned else (x, y + 1)


def _counts(hands: Sequence[RoadHand]) -> Counts:
    winners = [hand["winner"] for hand in hands]
    return Counts(
        hands=len(hands),
        player=winners.count("player"),
        banker=winners.count("banker"),
        tie=winners.count("tie"),
        player_pair=sum(hand["player_pair"] for hand in hands),
        banker_pair=sum(hand["banker_pair"] for hand in hands),
        natural=sum(hand["natural"] for hand in hands),
    )
