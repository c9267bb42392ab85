"""A passive winning-number display on a serial port of its own."""

import logging

from drivers.links.link import Connected, Disconnected
from drivers.settings import SerialSettings

log = logging.getLogger(__name__)


class NumberDisplay:
    """Nothing here waits. A number that finds the display down is dropped, since later it would be stale.

    The format has no way to take a number back, so there is no `clear`.
    """

    def __init__(self, settings: SerialSettings) -> None:
        self.up = False
        self._link = settings.link()

    def start(self) -> None:
        self._link.start(self._take_events)

    def stop(self) -> None:
        self._link.stop()
        self.up = False

    def show(self, pocket: str) -> None:
        """Call it only once the result is on disk."""
        if self.up:
            self._link.send(f"{pocket:>2}\r\n".encode("ascii"))

    def _take_events(self) -> None:
        for event in self._link.take():
            if isinstance(event, Connected):
                self.up = True
                log.info("The number display is connected.")
            elif isinstance(event, Disconnected):
                self.up = False
                log.warning("The number display is down, and play goes on. %s", event.error)
