"""A serial or USB CDC barcode scanner: a line of text a card."""

import re

from drivers.decoder import Decoder
from drivers.readings import Reading
from drivers.settings import SerialSettings
from drivers.shoes.scan import ScanDecoder
from drivers.shoes.settings import ScannerSettings

STX = "\x02"
ENDINGS = "\r\n\x03"

_PIECES = re.compile(f"[{STX}{ENDINGS}]|[^{STX}{ENDINGS}]+")


class BarcodeDecoder(ScanDecoder):
    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        for piece in _PIECES.findall(data.decode("latin-1")):
            if piece == STX:
                readings += self._end(now, spoilt=True) + self._add("", now)
            elif piece in ENDINGS:
                readings += self._end(now)
            else:
                readings += self._add(piece, now)
        return readings


class BarcodeSettings(SerialSettings, ScannerSettings):
    def decoder(self) -> Decoder:
        return BarcodeDecoder(self.judge)
