"""The head's lines, `$SEQ,MICROS,MESSAGE*CRC`: framing, checking, and a clock that does not wrap."""

import re
from binascii import crc_hqx
from collections import Counter

MAX_LINE_BYTES = 64
CLOCK_WRAP = 1 << 30
SEQUENCE_WRAP = 1 << 16
SECOND = 1_000_000  # in the head's microseconds

SENSORS = tuple(kind + station for kind in "RZP" for station in "012")
PULSES = {",".join(sensor): sensor for sensor in SENSORS}
STUCK = {f"S,{sensor}": sensor for sensor in SENSORS}
HEARTBEAT = "H"
BOOT = "B"
DROPOUT = "$dropout"  # stands for lost lines, before the first line after them; no head can send it
_DROPOUT_LINES = 4  # a second of heartbeats; noise seldom spoils so many in a row

# Searched for, not matched: a damaged line ending must not cost the next line too.
_LINE = re.compile(rb"\$((\d{1,5}),(\d{1,10}),([ -#%-)+-~]{1,52}))\*([0-9A-F]{4})")


class Wire:
    """Turns bytes into (microseconds, message). The clock goes on from line to line without wrapping."""

    def __init__(self, frames: Counter[str]) -> None:
        self._frames = frames
        self._unfinished = b""
        self._sequence: int | None = None
        self._micros = 0
        self._clock = 0

    def feed(self, data: bytes) -> list[tuple[int, str]]:
        data = self._unfinished + data
        messages = []
        end = good = 0
        for line in _LINE.finditer(data):
            end = line.end()
            body, sequence, micros, message, crc = line.groups()
            if crc_hqx(body, 0xFFFF) == int(crc, 16):
                placed = self._place(int(sequence), int(micros), message.decode())
                messages += placed
                good += bool(placed)
        start = data.rfind(b"$", max(end, len(data) - 2 * MAX_LINE_BYTES))
        self._unfinished = data[start:] if start >= 0 else b""
        self._frames["ok"] += good
        corrupt = data.count(b"$") - good - bool(self._unfinished)
        if corrupt:
            self._frames["corrupt"] += corrupt
        return messages

    def _place(self, sequence: int, micros: int, message: str) -> list[tuple[int, str]]:
        if sequence >= SEQUENCE_WRAP or micros >= CLOCK_WRAP:
            return []
        dropout = []
        if self._sequence is not None and message != BOOT:
            skipped = (sequence - self._sequence - 1) % SEQUENCE_WRAP
            elapsed = (micros - self._micros) % CLOCK_WRAP
            if elapsed > CLOCK_WRAP - SECOND:
                elapsed -= CLOCK_WRAP  # a little out of order, not eighteen minutes later
            if skipped >= SEQUENCE_WRAP - 16 and elapsed <= 0:
                return []  # a line that came before, delivered again
            if skipped > 100 and sequence < 8 and micros < 5 * SECOND:
                message = BOOT  # both counters began again, so the line that said so was lost
            else:
                self._clock += elapsed
                if skipped:
                    self._frames["lost"] += skipped
                if skipped >= _DROPOUT_LINES:
                    dropout = [(self._clock, DROPOUT)]
        self._sequence, self._micros = sequence, micros
        return [*dropout, (self._clock, message)]
