"""What really happened at the table, as the people and the hardware there know it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


class Violation(Exception):
    """The controller has broken a promise."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Violation(otherwise)


def second_source(rules: Mapping[str, Any]) -> str:
    """Who must agree with the device: "croupier", "witness" or "auto". The model has its own defaults."""
    if "roulette" in rules:
        return str(rules["roulette"].get("dolly", "auto" if "launch" in rules["wheel"] else "croupier"))
    return str(rules["baccarat" if "baccarat" in rules else "red_dog"].get("confirm", "croupier"))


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
    left_track_at: float
    rests_at: float  # infinite if it never does
    # How long after the launch a controller can be excused for not knowing of it.
    unseen_seconds: float
    # On a line that was cut or noisy it may be missed altogether.
    disturbed: bool = False
    misleading: bool = (
        False  # a hand moved it, or the head is out of line, so true pulses name a wrong pocket
    )
    troubled: bool = False  # by any hand, noise, a dead sensor or a stiff bearing
    barely_valid: bool = False  # with its first or last pass or two lost, it looks too short
    seen: bool = False  # the table has recorded its launch
    spent: bool = False  # it has given a result, or has been called off


@dataclass(slots=True)
class ShoeHand:
    """A hand of a shoe that runs the game itself."""

    seen_at: float  # when its first card first came into view
    cards: list[str] = field(default_factory=list)
    begun_heard: bool = False
    misread: bool = False  # the shoe missed or changed a card in silence
    garbled: bool = False  # some message during it never reached the table
    misjudged: bool = False  # the shoe gave the wrong result
    is_over: bool = False
    broken_off: bool = False  # it is over, and has no result


@dataclass
class Truth:
    now: float = 0.0
    heard_until: float = 0.0  # the controller had read all input up to then, before its present step
    balls: list[Ball] = field(default_factory=list)  # the last one before this round, and all since
    in_play: Ball | None = None  # the one that the table is following
    hand: list[str] = field(default_factory=list)  # the cards on the felt in this round, without burns
    heard_live: bool = True  # false while all that came on this connection is a device server's old bytes
    card_shown: bool = False  # since betting or deciding opened
    shoe_hands: list[ShoeHand] = field(default_factory=list)  # that were not over when this round opened
    next_card_seen_at: float | None = None  # it was pushed back into the shoe, and the table was told

    @property
    def shoe_hand(self) -> ShoeHand | None:
        """The one that decides this round."""
        return next((hand for hand in self.shoe_hands if not hand.broken_off), None)
