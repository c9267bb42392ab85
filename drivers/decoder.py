"""The interface that every device protocol implements."""

from abc import ABC, abstractmethod
from collections import Counter
from enum import Enum

from drivers.readings import DeviceFault, Notice, Reading


class DeviceAction(Enum):
    """What the table needs of a device that can be commanded."""

    STOP = "stop"  # the table is closed
    HOLD = "hold"  # be ready, and launch nothing
    SPIN = "spin"  # bets are closed and a ball is wanted
    RESET = "reset"  # the round was voided, or the table is in a fault


class Decoder(ABC):
    """Turns one connection's bytes into readings.

    It does no I/O, reads no clock, never raises on input and holds a bounded amount of it. Every
    connection gets a new decoder, so half a message never joins the next. `now` is monotonic seconds.
    """

    def __init__(self) -> None:
        self.fault: DeviceFault | None = None  # set while a reported fault's cause is still there
        self.frames: Counter[str] = Counter()  # by "ok", "corrupt", "lost" and "unknown"
        self.pulses: Counter[tuple[str, str]] = Counter()  # by sensor and "seen", "missed" or "false"

    @property
    def mid_scan(self) -> bool:
        """True if part of a scan has come, so that a card may lie face up without a reading yet."""
        return False

    @abstractmethod
    def feed(self, data: bytes, now: float) -> list[Reading]:
        """Takes one read: any cut of a serial stream, or one USB report."""

    def distrust_resends(self, now: float) -> None:
        """Says that all that the device sent until now was missed or discarded. It may send some again."""
        return

    def tick(self, now: float) -> list[Reading]:
        """Lets time pass. Called after waiting input has been fed, about ten times a second."""
        return []

    def follow(self, cue: DeviceAction, now: float) -> list[Reading]:
        """Called as often as `tick`, with the table's present need. Most devices only listen."""
        return []


class HandDecoder(Decoder):
    """For a shoe that runs baccarat itself, and plays on whether or not the table has a round open."""

    def __init__(self) -> None:
        super().__init__()
        self.error: Notice | None = None  # the shoe has stopped until somebody clears this

    @property
    @abstractmethod
    def mid_hand(self) -> bool:
        """True if cards are out for a hand that the shoe has not ended."""
