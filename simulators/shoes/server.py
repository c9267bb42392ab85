"""A simulated serial shoe on a pty, for a real `tableside run` to open."""

import threading
import time
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Self

from drivers.errors import UserError
from drivers.registry import SHOES
from drivers.settings import SerialSettings
from simulators.interface import simulator_for
from simulators.pty_port import PtyPort
from simulators.shoes.angeleye import AngelEyeShoe, Mishap
from simulators.shoes.deck import DIGIT_CODES
from simulators.shoes.scanners import SCANNERS, Fault, Scanner
from simulators.shoes.silent_errors import SilentError, cards_read

READERS: dict[str, type[Scanner | AngelEyeShoe]] = {**SCANNERS, "angeleye": AngelEyeShoe}
SERIAL_DRIVERS = tuple(driver for driver, reader in READERS.items() if reader.usb_id is None)
POLL_SECONDS = 0.02
RESEND_SECONDS = 2.0


class ShoeServer:
    """Plugged in from the start of its `with` block to the end. Any thread may call its methods.

    A table discards what comes just after it opens the port, so scan only once the device is ready.
    """

    def __init__(
        self,
        path: Path | str,
        driver: str = "barcode",
        seed: int | None = 0,
        codes: Mapping[str, str] = DIGIT_CODES,
    ) -> None:
        if not issubclass(SHOES.get(driver, object), SerialSettings):
            raise UserError(f"a pty can stand in for {', '.join(SERIAL_DRIVERS)}, but not for {driver!r}")
        self.path = Path(path)
        self.scanner: Scanner | AngelEyeShoe = simulator_for(driver)(seed, codes)
        self._random = Random(seed)
        self._last_card: str | None = None
        self._lock = threading.Lock()
        self._sent_at = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._answer_host, name="shoe simulator", daemon=True)

    def __enter__(self) -> Self:
        self._port = PtyPort(self.path)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._port.close()

    def scan(self, card: str) -> None:
        with self._lock:
            self._write(self.scanner.scan(card))
            self._last_card = card

    def scan_wrongly(self, error: SilentError, card: str) -> None:
        """The card is drawn, and the reader gets it wrong without saying so."""
        with self._lock:
            for read in cards_read(error, card, self._last_card, self._random):
                self._write(self.scanner.scan(read))
            self._last_card = card

    def misread(self) -> None:
        with self._lock:
            self._write(self.scanner.misread())

    def fault(self, fault: Fault, card: str) -> None:
        with self._lock:
            self._write(self.scanner.fault(fault, card))

    @property
    def angel_eye(self) -> AngelEyeShoe:
        if not isinstance(self.scanner, AngelEyeShoe):
            raise ValueError('that takes an Angel Eye shoe, whose driver is "angeleye"')
        return self.scanner

    def new_shoe(self, burn: bool = True) -> None:
        with self._lock:
            self._write(self.angel_eye.new_shoe(burn))

    def mishap(self, mishap: Mishap) -> None:
        with self._lock:
            self._write(self.angel_eye.mishap(mishap))

    def clear_error(self) -> None:
        with self._lock:
            self._write(self.angel_eye.clear())

    def unplug(self) -> None:
        self._port.unplug()

    def plug(self) -> None:
        self._port.plug()

    def _write(self, reads: list[bytes]) -> None:
        # In one piece: this process being descheduled must not look like a torn scan.
        if reads:
            self._port.write(b"".join(reads))
            self._sent_at = time.monotonic()

    def _answer_host(self) -> None:
        while not self._stopping.wait(POLL_SECONDS):
            with self._lock:
                self._write(self.scanner.receive(self._port.read()))
                if time.monotonic() - self._sent_at >= RESEND_SECONDS:
                    self._write(self.scanner.resend())
