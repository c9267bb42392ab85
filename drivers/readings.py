"""What decoders report. A reading is a measurement; the table judges it.

A spin reads `Launched`, any number of `Lap` with at most one `Dropped`, at most one `Flight`, then exactly
one of `Landed` and `Lost` before the next `Launched`. Only a `DeviceFault` may cut that short. `Landed` needs
a `Flight`, and so does `LikelyPocket`, which may come before it.

A shoe that runs baccarat itself reads `Drawn` for each card of a hand, and `Shown` for each, at once or
later, in the same order. The hand ends in `Verdict` once all are shown, or else in `Doubt` or `BrokenOff`.
"""

from dataclasses import dataclass
from typing import Any, Literal

Direction = Literal["clockwise", "anticlockwise"]
Side = Literal["player", "banker"]
Winner = Literal["player", "banker", "tie"]

# JSON with a "driver" key, complete enough for that driver to read the spin again from it alone.
Evidence = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Heard:
    """The wheel is alive. `ball_in_flight` lasts from a hint of a launch to a pocket or the spin's end."""

    ball_in_flight: bool


@dataclass(frozen=True, slots=True)
class Launched:
    """A ball is in the track."""


@dataclass(frozen=True, slots=True)
class Lap:
    """Whole rotations so far, for the croupier's screen. Only `Flight` counts."""

    rotations: int


@dataclass(frozen=True, slots=True)
class Dropped:
    """The ball seems to have left the track, so its pocket may soon be seen. Too early is the safe side."""


@dataclass(frozen=True, slots=True)
class Flight:
    """The ball's run in the track, once it is over or already known to be bad."""

    rotations: int | None  # None where the wheel vouches for them and gives no count
    ball: Direction
    rotor: Direction | None  # None if it did not turn
    evidence: Evidence
    patchy: Literal["ball", "rotor"] | None = None  # seen only in part, so a good flight may look bad


@dataclass(frozen=True, slots=True)
class LikelyPocket:
    """The ball seems to rest in this pocket. Too few readings say so to pay without a second source."""

    pocket: str
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Landed:
    """The ball rests in this pocket."""

    pocket: str
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Lost:
    """The spin ended with no pocket that can be trusted."""

    reason: Literal["ball_lost", "unreadable"]
    evidence: Evidence
    suspects: tuple[str, ...] = ()  # the sensors most likely at fault, where the pulses point to any


@dataclass(frozen=True, slots=True)
class Scanned:
    """A card, as rank then suit: "QS", "TH"."""

    card: str
    resent: bool = False  # the scanner says that this repeats the scan it last delivered


@dataclass(frozen=True, slots=True)
class Misread:
    """Something passed the scanner and is not a known card."""

    text: str


@dataclass(frozen=True, slots=True)
class DeviceFault:
    """The device cannot be trusted. It lasts for as long as `Decoder.fault` is set, which may be no time."""

    code: str
    message: str  # what happened and its usual cause
    remedy: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Worth a technician's attention, but play goes on."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Send:
    """Bytes for the link to write to the device."""

    data: bytes


# From a shoe that runs baccarat itself


@dataclass(frozen=True, slots=True)
class Drawn:
    """A card of the hand has left the shoe."""

    side: Side
    first: bool = False  # it begins a hand
    carried: bool = False  # it was drawn too many in the last hand, so it may have been seen


@dataclass(frozen=True, slots=True)
class Shown:
    """The value of the earliest card that was drawn and not yet shown."""

    side: Side
    card: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """The shoe's own result for a hand that was heard whole."""

    winner: Winner
    player_pair: bool = False
    banker_pair: bool = False
    with_six: bool = False  # the banker won with six. Not every shoe says so


@dataclass(frozen=True, slots=True)
class Doubt:
    """A hand is being dealt, or has just been, that was not heard whole."""

    cause: Literal["messages_lost", "out_of_order", "unknown_message"]


@dataclass(frozen=True, slots=True)
class BrokenOff:
    """The shoe gave its hand up. That is a fault only if a round depends on the hand."""

    cause: DeviceFault


@dataclass(frozen=True, slots=True)
class Disturbed:
    """A card may have left the shoe with no `Drawn` for it."""


@dataclass(frozen=True, slots=True)
class Exposed:
    """A card, such as one too many, has been out. Unless it is `Withdrawn`, it may open the next hand."""


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The card too many is out of play."""

    card: str | None  # None if the shoe withholds it


@dataclass(frozen=True, slots=True)
class Burnt:
    """The shoe burnt a card."""

    card: str | None  # None if the shoe withholds it
    first: bool = False  # of a new shoe: the card that says how many more are burnt


@dataclass(frozen=True, slots=True)
class CutCard:
    """The cut card has come out."""


SpinReading = Launched | Lap | Dropped | Flight | LikelyPocket | Landed | Lost
HandReading = Drawn | Shown | Verdict | Doubt | BrokenOff | Disturbed | Exposed | Withdrawn | Burnt | CutCard
Reading = Heard | SpinReading | HandReading | Scanned | Misread | DeviceFault | Notice | Send
