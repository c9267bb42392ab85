"""Scans that are only text, and are known to be whole by the character that ends them."""

from drivers.readings import Notice, Reading, Scanned
from drivers.shoes.scan import ScanDecoder

NUL, STX = "\0", "\x02"
ENDINGS = ("\r", "\n", "\t", "\x03")

NO_ENDING = Notice(
    "scan_no_ending",
    "A whole code came with no ending, so it was not dealt. "
    "Set the scanner's suffix (terminator) to Enter, CR, LF or Tab, and scan the card again.",
)


class LineDecoder(ScanDecoder):
    def _take(self, piece: str, now: float) -> list[Reading]:
        """Takes one control character, or any run of other characters."""
        if piece == STX:
            return self._end(now, spoilt=True) + self._add("", now)
        if piece in ENDINGS:
            return self._end(now)
        # Inside a code a NUL may stand for a damaged character, so there it is kept for the judge.
        return [] if piece == NUL and not self._scanning else self._add(piece, now)

    def _expire(self, now: float) -> list[Reading]:
        """A code with no ending may be the start of a longer one, so it stays a misread."""
        text, spoilt = self._text, self._spoilt
        readings = super()._expire(now)
        if readings and text and not spoilt and isinstance(self._judge(text), Scanned):
            readings.append(NO_ENDING)
        return readings
