"""Shoe drivers and simulated scanners, wired together for tests."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator

from drivers.decoder import Decoder
from drivers.links.link import Connected, Disconnected, Link, Received
from drivers.readings import Misread, Reading, Scanned
from drivers.registry import SHOES
from drivers.settings import ShoeSettings
from simulators.shoes.server import READERS


def shoe_settings(driver: str, **keys: object) -> ShoeSettings:
    usb_id = READERS[driver].usb_id
    where = {"usb": usb_id} if usb_id else {"port": "unused"}
    return SHOES[driver].model_validate({"driver": driver, **where, **keys})


def feed(decoder: Decoder, reads: Iterable[bytes], now: float = 0.0) -> list[Reading]:
    return [reading for data in reads for reading in decoder.feed(data, now)]


def outcomes(readings: Iterable[Reading]) -> list[str]:
    """Each card, and "misread" for each misread."""
    scans = [reading for reading in readings if isinstance(reading, Scanned | Misread)]
    return [scan.card if isinstance(scan, Scanned) else "misread" for scan in scans]


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.005)


class Listener:
    """Reads a link as the service does, with a new decoder for each connection."""

    def __init__(self, settings: ShoeSettings, link: Link) -> None:
        self._settings, self.link = settings, link
        self._decoder = settings.decoder()
        self.connections = 0
        self.reads = 0
        self.errors: list[str] = []
        self.readings: list[Reading] = []

    def until(self, condition: Callable[[], object]) -> None:
        wait_until(lambda: self._poll() or condition())

    def _poll(self) -> None:
        for event in self.link.take():
            if isinstance(event, Connected):
                self.connections += 1
                self._decoder = self._settings.decoder()
            elif isinstance(event, Disconnected):
                self.errors.append(event.error.code)
            elif isinstance(event, Received):
                self.reads += 1
                # No time passes for the decoder, so a loaded machine cannot tear a scan.
                self.readings += self._decoder.feed(event.data, 0.0)


@contextlib.contextmanager
def listening(settings: ShoeSettings, link: Link | None = None) -> Iterator[Listener]:
    listener = Listener(settings, link or settings.link())
    listener.link.start()
    try:
        yield listener
    finally:
        listener.link.stop()
