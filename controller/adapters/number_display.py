"""A passive winning-number display on a serial port of its own.

The wire format is two ASCII characters and CR LF for each result: "17", " 7", " 0" or "00".
"""

import logging

from controller.core.events import Result, RoundCorrected
from controller.journal.records import Record
from controller.runtime.port import TablePort
from drivers.links.link import Connected, Disconnected
from drivers.settings import SerialSettings

log = logging.getLogger(__name__)


class NumberDisplay:
    """Nothing here waits. A number that finds the display down is dropped, since later it would be stale.

    The format has no way to take a number back, so there is no `clear`.
    """

    def __init__(self, settings: SerialSettings, table: TablePort) -> None:
        self._table = table
        self.up = False
        self._link = settings.link()

    def start(self) -> None:
        self._link.start(self._take_events)

    def stop(self) -> None:
        self._link.stop()
        self.up = False

    def take(self, record: Record) -> None:
        match record.event:
            case Result(result=result):
                self.show(result["pocket"])
            case RoundCorrected(result={"pocket": pocket}, round=number) if (
                number == self._table.view()["round"]
            ):
                self.show(pocket)

    def show(self, pocket: str) -> None:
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
