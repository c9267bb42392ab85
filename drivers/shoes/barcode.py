"""A serial or USB CDC barcode scanner: a line of text a card."""

import re

from drivers.decoder import Decoder
from drivers.readings import Notice, Reading
from drivers.settings import SerialSettings
from drivers.shoes.lines import NUL, LineDecoder
from drivers.shoes.scan import ARROW_KEY, PAUSE_SECONDS, Judge
from drivers.shoes.settings import ScannerSettings

MIN_NULS_OF_A_SCAN = 4  # fewer come from a plug or a power switch

ONLY_NULS = Notice(
    "scan_only_nuls",
    "The scanner sent only NULs. If that was a card, its baud rate is far below shoe.baud: make them agree.",
)

# A to D stand alone because each may finish an arrow key.
_PIECES = re.compile(r"[^\x00-\x1fA-D]+|.", re.DOTALL)
_ENDS_IN_ARROW_KEY = re.compile(f"{ARROW_KEY}$")


class BarcodeDecoder(LineDecoder):
    def __init__(self, judge: Judge) -> None:
        super().__init__(judge)
        self._lone_nuls = 0  # with no scan just before them, and none yet after
        self._nul_at = 0.0

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        for piece in _PIECES.findall(data.decode("latin-1")):
            readings += self._take(piece, now)
            if self._text and (arrow := _ENDS_IN_ARROW_KEY.search(self._text)):
                self._text = self._text[: arrow.start()] or None
                readings += self._end(now)
            if piece != NUL or self._scanning:
                self._lone_nuls = 0
            elif not self._just_ended(now):
                self._lone_nuls, self._nul_at = self._lone_nuls + 1, now
        return readings

    def _expire(self, now: float) -> list[Reading]:
        readings = super()._expire(now)
        if now - self._nul_at >= PAUSE_SECONDS:
            if self._lone_nuls >= MIN_NULS_OF_A_SCAN:
                readings.append(ONLY_NULS)
            self._lone_nuls = 0
        return readings


class BarcodeSettings(SerialSettings, ScannerSettings):
    def decoder(self) -> Decoder:
        return BarcodeDecoder(self.judge)
