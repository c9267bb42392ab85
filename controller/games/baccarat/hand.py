"""The drawing rules: whose each card is, when a hand is over, and who has won it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

Side = Literal["player", "banker"]
Winner = Literal["player", "banker", "tie"]

_POINTS = {"A": 1, **{str(pips): pips for pips in range(2, 10)}, **dict.fromkeys("TJQK", 0)}
# For each total of the banker's, what the player's third card must count for the banker to draw.
_BANKER_DRAWS_AGAINST: dict[int, Sequence[int]] = {
    0: range(10),
    1: range(10),
    2: range(10),
    3: (0, 1, 2, 3, 4, 5, 6, 7, 9),
    4: (2, 3, 4, 5, 6, 7),
    5: (4, 5, 6, 7),
    6: (6, 7),
    7: (),
}


class BaccaratOutcome(TypedDict):
    """A finished hand."""

    cards: list[str]  # in the order dealt
    player: list[str]
    banker: list[str]
    winner: Winner


def points(card: str) -> int:
    return _POINTS[card[0]]


def total(cards: Sequence[str]) -> int:
    return sum(map(points, cards)) % 10


def is_pair(cards: Sequence[str]) -> bool:
    """By rank, so a king and a queen are none."""
    return cards[0][0] == cards[1][0]


def is_natural(cards: Sequence[str]) -> bool:
    return total(cards[:2]) >= 8


class Hands(NamedTuple):
    """The cards that lie on each side so far."""

    player: tuple[str, ...] = ()
    banker: tuple[str, ...] = ()

    @property
    def next_card(self) -> Side | None:
        """Whose it is, or None if the hand is over."""
        player, banker = self
        if len(banker) < 2:
            return "player" if len(player) == len(banker) else "banker"
        if len(banker) == 3 or is_natural(player) or is_natural(banker):
            return None
        if len(player) == 3:
            return "banker" if points(player[2]) in _BANKER_DRAWS_AGAINST[total(banker)] else None
        if total(player) <= 5:
            return "player"
        return "banker" if total(banker) <= 5 else None

    @property
    def winner(self) -> Winner:
        lead = total(self.player) - total(self.banker)
        return "player" if lead > 0 else "banker" if lead < 0 else "tie"

    def after(self, card: str) -> "Hands":
        """Raises ValueError if the hand is over."""
        side = self.next_card
        if side == "player":
            return Hands((*self.player, card), self.banker)
        if side == "banker":
            return Hands(self.player, (*self.banker, card))
        raise ValueError(f"the hand is over at {self.score}, so {card} is a card too many")

    @property
    def score(self) -> str:
        return f"player {total(self.player)}, banker {total(self.banker)}"


def deal(cards: Sequence[str]) -> Hands:
    """Gives each card to its side. Raises ValueError at a card too many."""
    hands = Hands()
    for card in cards:
        hands = hands.after(card)
    return hands


def hand_outcome(cards: Sequence[str]) -> BaccaratOutcome:
    """Raises ValueError unless these cards are exactly one hand."""
    hands = deal(cards)
    if len(cards) < 4:
        raise ValueError("a hand has at least four cards, dealt to player, banker, player and banker")
    if hands.next_card:
        raise ValueError(f"the {hands.next_card} must draw another card at {hands.score}")
    return BaccaratOutcome(
        cards=[*cards], player=[*hands.player], banker=[*hands.banker], winner=hands.winner
    )
