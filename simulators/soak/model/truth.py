"""What really happened at the table, as the people and the hardware there know it."""

from dataclasses import dataclass, field
from typing import Any


class Violation(Exception):
    """The controller has broken a promise."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Violation(otherwise)


@dataclass(slots=True)
class Ask:
    """A request, as its sender knows it."""

    route: str
    role: str
    body: dict[str, Any]


@dataclass(slots=True)
class Ball:
    pocket: str | None  # where it first came to rest; None for any spin that is not valid
    launched_at: float
    # How long after the launch a controller can be excused for not knowing of it.
    unseen_seconds: float
    # On a line that was cut or noisy it may be missed altogether, and then it must decide nothing.
    disturbed: bool = False
    left_the_wheel: bool = False  # after a flight that may have been a good one
    spent: bool = False  # it has given a result, or the croupier has called it off


@dataclass(slots=True)
class ShoeHand:
    """A hand of a shoe that runs the game itself."""

    seen_at: float  # when its first card first came into view
    cards: list[str] = field(default_factory=list)
    begun_heard: bool = False
    garbled: bool = False  # some message during it never reached the table
    misjudged: bool = False  # the shoe gave the wrong result
    is_over: bool = False
    broken_off: bool = False  # it is over, and has no result


@dataclass
class Truth:
    now: float = 0.0
    ball: Ball | None = None  # the last one launched
    unheard: Ball | None = None  # the one before it, if a stalled controller had yet to hear of that
    read: Ball | None = None  # the last that gave a pocket, or that waits for a supervisor to enter one
    hand: list[str] = field(default_factory=list)  # the cards dealt in this round, without burns
    heard_live: bool = True  # false while all that came on this connection is a device server's old bytes
    card_shown: bool = False  # since betting or deciding opened
    shoe_hands: list[ShoeHand] = field(default_factory=list)  # that were not over when this round opened
    next_card_seen_at: float | None = None  # it was pushed back into the shoe, and the table was told
