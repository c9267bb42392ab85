"""A USB scanner in HID point-of-sale mode: a scan in one 64-byte report, or continued over several."""

from typing import ClassVar

from drivers.decoder import Decoder
from drivers.links.usb_port import HidKind
from drivers.readings import Reading
from drivers.shoes.scan import Judge, ScanDecoder
from drivers.shoes.settings import ScannerSettings, UsbSettings

REPORT_BYTES = 64
SCAN_REPORT = 0x02
FLAGS_AT = 63
MORE_FOLLOWS = 0x01
AIM_BYTES = 3
BARE_DATA_AT = 2
# Answers to commands share the scans' report. Some bear "]X0", but so do real scans, and we send no command.
REPLY = b"]Z6"


def _data_start(report: bytes) -> int:
    """Makers differ in where the AIM identifier stands, and Newland leaves it out."""
    for aim_at in (2, 3):
        if report[aim_at] == ord("]"):
            start, length = aim_at + AIM_BYTES, report[1]
            # A length that reaches into the empty rest of the report has counted the identifier as data.
            in_data = length > AIM_BYTES and not any(report[BARE_DATA_AT + length : start + length])
            return BARE_DATA_AT if in_data and report[BARE_DATA_AT] else start
    return BARE_DATA_AT


class HidPosDecoder(ScanDecoder):
    def __init__(self, judge: Judge) -> None:
        super().__init__(judge)
        self._start = BARE_DATA_AT

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self._expire(now)
        if not data:
            return readings
        if len(data) != REPORT_BYTES:
            amid_a_scan = self._scanning
            readings += self._add(data.hex(), now, spoilt=True)
            return readings if amid_a_scan else readings + self._end(now)
        # A later report's data may hold a bracket of its own, so the first one settles the layout.
        if not self._scanning:
            self._start = _data_start(data)
        start, end = self._start, self._start + data[1]
        if data[0] != SCAN_REPORT or (start > BARE_DATA_AT and data[start - AIM_BYTES : start] == REPLY):
            self.frames["unknown"] += 1
            return readings
        readings += self._add(data[start:end].decode("latin-1"), now, spoilt=end > FLAGS_AT)
        return readings if data[FLAGS_AT] & MORE_FOLLOWS else readings + self._end(now)


class HidPosSettings(UsbSettings, ScannerSettings):
    kind: ClassVar[HidKind] = HidKind.POINT_OF_SALE

    def decoder(self) -> Decoder:
        return HidPosDecoder(self.judge)
