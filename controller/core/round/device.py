"""The table's device: its decoder, and whether it can be trusted right now."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Sequence

from controller.core import faults
from drivers.decoder import Decoder, DeviceAction
from drivers.errors import DriverError
from drivers.guard import GuardedDecoder
from drivers.links.link import Connected, Disconnected, LinkError, LinkEvent, Received
from drivers.links.stale_input import STALE_INPUT, StaleInputFilter
from drivers.readings import DeviceFault, Heard, Reading
from drivers.settings import DeviceSettings

log = logging.getLogger(__name__)

PAUSE_AFTER_SECONDS = 1.5
FAULT_AFTER_SECONDS = 5.0
# The first bytes after a gap may be old ones, with a launch queued behind them.
BACKLOG_SECONDS = 0.3


class Device:
    """Outlives the table's state, which is thrown away whenever a commit fails."""

    def __init__(self, name: str, settings: DeviceSettings, pockets: Sequence[str]) -> None:
        self.name = name  # "wheel" or "shoe"
        self.connected = False
        self.connections = 0
        self.last_heard: float | None = None  # on this connection
        self.ball_in_flight = False
        self.backlog = False  # input is waiting that the table has not seen
        self._settings, self._pockets = settings, pockets
        self._stale_filter: StaleInputFilter | None = None
        self._has_heartbeat = name == "wheel"
        self._guarded = GuardedDecoder(settings, pockets)
        self._spent = False  # the driver could not make a new decoder, and the old one must read no more
        self._link_error: LinkError | None = None
        self._steady_from = -math.inf
        self._past_frames: Counter[str] = Counter()
        self._past_pulses: Counter[tuple[str, str]] = Counter()

    @property
    def decoder(self) -> Decoder:
        """The decoder of the present connection."""
        return self._guarded.decoder

    @property
    def discarding(self) -> bool:
        """True while the connection is so new that its input may be old. Only `tick` ends that period."""
        return self._stale_filter is not None

    @property
    def present(self) -> bool:
        return (
            self.connected
            and not self.discarding
            and (self.last_heard is not None or not self._has_heartbeat)
        )

    @property
    def trouble(self) -> DeviceFault | None:
        """Why no round can be played on it, if there is a reason."""
        if self._spent:
            return faults.DRIVER_FAILED
        if self.decoder.fault:
            return self.decoder.fault
        if self.present:
            return None
        if self.discarding:
            message = f"The {self.name} has just been connected, and what it sends at first may be old."
            remedy = "Wait a moment. If this lasts, it never stops sending: check the driver and baud rate."
            return DeviceFault("connecting", message, remedy)
        if self.connected:
            message = f"The {self.name}'s port is open, but the {self.name} has not been heard."
            return DeviceFault(
                "not_heard", message, "Check its power, its cable, the driver and the baud rate."
            )
        if error := self._link_error:
            return DeviceFault(error.code, f"The {self.name} is not there: {error.message}", error.remedy)
        return DeviceFault("connecting", f"The {self.name} is being connected.", "Wait a moment.")

    @property
    def has_unread_input(self) -> bool:
        return self.backlog or self._guarded.mid_scan

    def is_steady(self, now: float) -> bool:
        """True if the device is being heard, so that the table would know of a launch or a card by now."""
        if self.has_unread_input or not self.present:
            return False
        return self.last_heard is None or self._steady_from <= now <= self.last_heard + PAUSE_AFTER_SECONDS

    def counts(self) -> tuple[Counter[str], Counter[tuple[str, str]]]:
        """Frames and pulses since the service started."""
        return self._past_frames + self.decoder.frames, self._past_pulses + self.decoder.pulses

    def handle(self, event: LinkEvent) -> list[Reading]:
        match event:
            case Received() if self._stale_filter is not None:
                return self._discard(self._stale_filter, event.data)
            case Received():
                return self._decode(lambda decoder: decoder.feed(event.data, event.at), event.at)
            case Connected():
                self.connected, self._link_error = True, None
                self.connections += 1
                self._forget()
                self._stale_filter = self._settings.stale_filter()
                return []
            case Disconnected():
                was_present = self.present
                self.connected, self._link_error, self._stale_filter = False, event.error, None
                self._forget()
                message = f"The {self.name} was lost: {event.error.message}"
                return [DeviceFault("device_lost", message, event.error.remedy)] if was_present else []

    def tick(self, now: float, cue: DeviceAction) -> list[Reading]:
        if not self.connected:
            return []
        if self._stale_filter is not None:
            if self.backlog or not self._stale_filter.is_over(now):
                return []
            self._stale_filter = None
            if failure := self._decode(lambda decoder: decoder.distrust_resends(now), now):
                return failure
        if self.last_heard is not None and now - self.last_heard >= FAULT_AFTER_SECONDS:
            self._forget()
            return [faults.SILENT]
        return self._decode(lambda decoder: [*decoder.tick(now), *decoder.follow(cue, now)], now)

    def _discard(self, stale_filter: StaleInputFilter, data: bytes) -> list[Reading]:
        """A wheel will say it all again. A shoe will not, and this may have been a real card."""
        already_told = stale_filter.discarded
        stale_filter.discard(data)
        return [STALE_INPUT] if stale_filter.discarded and not (already_told or self._has_heartbeat) else []

    def _decode(self, call: Callable[[Decoder], list[Reading] | None], at: float) -> list[Reading]:
        try:
            readings = [] if self._spent else self._guarded.read(call)
        except DriverError as error:
            log.exception("%s", error)
            self._forget()
            self._stale_filter = self._settings.stale_filter()  # the rest of the message may still come
            return [faults.DRIVER_FAILED]
        for reading in readings:
            if isinstance(reading, Heard):
                if self.last_heard is not None and at - self.last_heard > PAUSE_AFTER_SECONDS:
                    self._steady_from = at + BACKLOG_SECONDS
                self.last_heard, self.ball_in_flight = at, reading.ball_in_flight
        return readings

    def _forget(self) -> None:
        """Nothing from before a gap may join what comes after it."""
        counts = self.counts()
        try:
            self._guarded, self._spent = GuardedDecoder(self._settings, self._pockets), False
            self._past_frames, self._past_pulses = counts
        except DriverError as error:
            log.exception("%s", error)
            self._spent = True
        self.last_heard, self.ball_in_flight = None, False
