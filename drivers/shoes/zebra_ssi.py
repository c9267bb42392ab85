"""Zebra's Simple Serial Interface: checksummed packets that the host acknowledges.

A packet is its length, an opcode, a source, a status, data and a checksum. There is no start byte, so
after a bad packet nothing is believed until the line has been quiet.
"""

import math
from typing import Literal

from drivers.decoder import Decoder
from drivers.links.link import Link
from drivers.links.serial_port import SerialPort
from drivers.links.stale_input import STALE_INPUT
from drivers.readings import Notice, Reading, Scanned, Send
from drivers.settings import SerialSettings
from drivers.shoes.scan import MAX_SCAN_CHARS, Judge, ScanDecoder, misread
from drivers.shoes.settings import ScannerSettings

QUIET_SECONDS = 0.2
RESEND_SECONDS = 10.0  # resends come after 2 s and 4 s; a later one is of a scan that never arrived
LAST_RESEND_SECONDS = 4.5
WAKE_SECONDS = 0.05
NOISE_REPORT_SECONDS = 1.0

HEADER_BYTES = 4
SCAN, ACK, NAK, SET_PARAMETER = 0xF3, 0xD0, 0xD1, 0xC6
FROM_SCANNER, FROM_HOST = 0x00, 0x04
RESENT, CONTINUED = 0x01, 0x02


def _checksum(body: bytes | bytearray) -> bytes:
    return (-sum(body) & 0xFFFF).to_bytes(2, "big")


def _command(opcode: int, *data: int) -> Send:
    body = bytes([HEADER_BYTES + len(data), opcode, FROM_HOST, 0, *data])
    return Send(body + _checksum(body))


ACKNOWLEDGE = _command(ACK)
ASK_AGAIN = _command(NAK, 0x01)
WAKE = Send(b"\0")
USE_PACKETS = _command(SET_PARAMETER, 0xFF, 0xEE, 0x01)  # with no beep, until the power goes

RAW_TEXT = Notice(
    "ssi_raw_text",
    "The scanner sent plain text and was told to send packets. Scan the card again. "
    "To make that last, set its decode data packet format to packeted.",
)


class ZebraSsiDecoder(ScanDecoder):
    def __init__(self, judge: Judge) -> None:
        super().__init__(judge)
        self._bytes = bytearray()  # the packet so far, or the start of the noise
        self._bytes_at = 0.0
        self._noise_reported_at: float | None = None  # set until the line goes quiet
        self._woken_at: float | None = None
        self._last_part = b""
        self._last_part_at = 0.0
        self._more_due = False  # the last part said that it is continued
        self._last_scan: Reading | None = None
        self._may_repeat = False  # the scan being gathered began as a timely resend
        self._old_until = -math.inf  # until then, a resend may be of a scan from before this connection

    def distrust_resends(self, now: float) -> None:
        self._old_until = max(self._old_until, now + LAST_RESEND_SECONDS)

    @property
    def mid_scan(self) -> bool:
        return super().mid_scan or (bool(self._bytes) and self._noise_reported_at is None)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        readings = self.tick(now)
        for index, byte in enumerate(data):
            if self._noise_reported_at is not None:
                self._bytes += data[index : index + MAX_SCAN_CHARS]
                del self._bytes[MAX_SCAN_CHARS:]
                # Scans are lost in the noise for as long as it lasts, so the table keeps being told.
                if now - self._noise_reported_at >= NOISE_REPORT_SECONDS:
                    readings += self._report_noise(now)
                break
            if byte or self._bytes:  # a null between packets only wakes the other end
                self._bytes.append(byte)
                readings += self._take_packet(now)
        if data:
            self._bytes_at = now
        return readings

    def tick(self, now: float) -> list[Reading]:
        readings: list[Reading] = []
        if self._woken_at is not None and now - self._woken_at >= WAKE_SECONDS:
            self._woken_at = None
            readings.append(USE_PACKETS)
        if self._bytes and now - self._bytes_at >= QUIET_SECONDS:
            readings += self._resynchronise(now)
        return readings + self._expire(now)

    def _take_packet(self, now: float) -> list[Reading]:
        length = self._bytes[0]
        if length < HEADER_BYTES:
            return self._report_noise(now)
        if len(self._bytes) < length + 2:
            return []
        if self._bytes[length:] != _checksum(self._bytes[:length]):
            return self._report_noise(now)
        _, opcode, source, status = self._bytes[:HEADER_BYTES]
        data = bytes(self._bytes[HEADER_BYTES:length])
        self._bytes.clear()
        if source == FROM_SCANNER and opcode == SCAN:
            return [ACKNOWLEDGE, *self._take_part(data[1:], status, now)]  # after the symbology byte
        self.frames["ok" if opcode in (ACK, NAK) else "unknown"] += 1
        return [ACKNOWLEDGE] if source == FROM_SCANNER and opcode not in (ACK, NAK) else []

    def _take_part(self, part: bytes, status: int, now: float) -> list[Reading]:
        resent = bool(status & RESENT) and now - self._last_part_at < RESEND_SECONDS
        continued = bool(status & CONTINUED)
        repeated = resent and (part, continued) == (self._last_part, self._more_due)
        headless = resent and self._more_due and not self._scanning  # its start was given up as a misread
        self._last_part, self._last_part_at, self._more_due = part, now, continued
        if repeated and continued:
            return self._add("", now, spoilt=headless)
        if repeated:
            return self._again(self._last_scan)
        if not self._scanning:
            self._may_repeat = resent
        if not status & RESENT:
            self._old_until = -math.inf
        may_be_old = now < self._old_until
        readings = self._add(part.decode("latin-1"), now, spoilt=headless or may_be_old)
        if may_be_old:
            readings.append(STALE_INPUT)
        if continued:
            return readings
        earlier, ended = self._last_scan, self._end(now)
        self._last_scan = ended[0] if ended else None
        if self._may_repeat and isinstance(earlier, Scanned) and ended == [earlier]:
            return self._again(earlier)
        return readings + ended

    @staticmethod
    def _again(scan: Reading | None) -> list[Reading]:
        return [Scanned(scan.card, resent=True)] if isinstance(scan, Scanned) else []

    def _report_noise(self, now: float) -> list[Reading]:
        """A bad packet was most likely a card, and betting must end before its resend comes."""
        self._noise_reported_at, self._old_until = now, -math.inf
        self.frames["corrupt"] += 1
        return [misread(self._bytes.decode("latin-1"))]

    def _resynchronise(self, now: float) -> list[Reading]:
        readings = self._report_noise(now) if self._noise_reported_at is None else []
        text = self._bytes.rstrip(b"\r\n").decode("latin-1")
        self._bytes.clear()
        self._noise_reported_at = None
        if len(text) > 1 and text.isascii() and text.isprintable():
            self._woken_at = now
            return [*readings, RAW_TEXT, WAKE]
        return [*readings, ASK_AGAIN]


class ZebraSsiSettings(SerialSettings, ScannerSettings):
    rts: Literal["low", "high"] = "low"
    """The scanner's Host RTS Line State. To it, any other level means that the host is about to send."""

    def link(self) -> Link:
        line = (self.port, self.baud, self.parity, self.data_bits)
        return Link(self.port, lambda: SerialPort(*line, rts=self.rts == "high"))

    def decoder(self) -> Decoder:
        return ZebraSsiDecoder(self.judge)
