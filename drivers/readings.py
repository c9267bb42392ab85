"""What decoders report. A reading is a measurement; the table judges it.

A spin reads `Launched`, any number of `Lap`, at most one `Flight`, then exactly one of `Landed` and
`Lost` before the next `Launched`. Only a `DeviceFault` may cut that short. `Landed` needs a `Flight`, and
so does `LikelyPocket`, which may come before it.
"""

from dataclasses import dataclass
from typing import Any, Literal

Direction = Literal["clockwise", "anticlockwise"]

# JSON with a "driver" key, complete enough for that driver to read the spin again from it alone.
Evidence = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Heard:
    """The wheel is alive. `ball_in_flight` is true from the first hint of a launch to the spin's end."""

    ball_in_flight: bool


@dataclass(frozen=True, slots=True)
class Launched:
    """A ball is in the track."""


@dataclass(frozen=True, slots=True)
class Lap:
    """Whole rotations so far, for the croupier's screen. Only `Flight` counts."""

    rotations: int


@dataclass(frozen=True, slots=True)
class Flight:
    """The ball's run in the track, once it is over or already known to be bad."""

    rotations: int | None  # None where the wheel vouches for them and gives no count
    ball: Direction
    rotor: Direction | None  # None if it did not turn
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class LikelyPocket:
    """The ball seems to rest in this pocket. Too few readings say so to pay on them without a witness."""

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


SpinReading = Launched | Lap | Flight | LikelyPocket | Landed | Lost
Reading = Heard | SpinReading | Scanned | Misread | DeviceFault | Notice | Send
