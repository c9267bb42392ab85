"""What the shoe drivers share: gathering one scan's text, and judging it."""

import math
import re
from collections.abc import Callable

from drivers.decoder import Decoder
from drivers.readings import Misread, Reading, Scanned
from drivers.shoes.cards import CardMap

MAX_SCAN_CHARS = 256
PAUSE_SECONDS = 0.5  # a scan takes milliseconds, so one that stops for this long has lost its end

ARROW_KEY = r"\x1b[\[O][A-D]"  # as a terminal sends it

_AIM_IDENTIFIER = r"(?:\][A-Za-z][0-9A-Za-z])?"
# What scanners can be set to put around a code. No card map may hold any of it.
_PADDING = rf"(?:[\0\x02\x03\t\n\r]|{ARROW_KEY})*"

Judge = Callable[[str], Reading]


def misread(text: str) -> Misread:
    """A misread whose text is safe to show: it goes to screens, logs and terminals."""
    shown = "".join(each if each.isprintable() else f"\\x{ord(each):02x}" for each in text[:MAX_SCAN_CHARS])
    return Misread(shown[:MAX_SCAN_CHARS])


def code_judge(card_map: CardMap, prefix: str) -> Judge:
    """Judges a scanner's text: the prefix and an exact code, perhaps with an AIM identifier and padding."""
    before = f"{_PADDING}{_AIM_IDENTIFIER}{re.escape(prefix)}{_AIM_IDENTIFIER}"
    form = re.compile(f"{before}{_PADDING}(.*?){_PADDING}", re.DOTALL)

    def judge(text: str) -> Reading:
        if (parts := form.fullmatch(text)) and (card := card_map.card_for(parts[1])):
            return Scanned(card)
        return misread(text.rstrip("\0\t\n\r"))

    return judge


class ScanDecoder(Decoder):
    """Gathers a scan piece by piece. Whatever is begun is reported, as a misread if it is not whole."""

    def __init__(self, judge: Judge) -> None:
        super().__init__()
        self._judge = judge
        self._text: str | None = None  # None between scans
        self._spoilt = False
        self._heard_at = 0.0
        self._ended_at = -math.inf
        self._refused_at: float | None = None  # when this scan was reported for its length

    def tick(self, now: float) -> list[Reading]:
        return self._expire(now)

    @property
    def mid_scan(self) -> bool:
        """A card has begun to arrive and is not reported yet, so it may already lie face up."""
        return self._scanning and self._refused_at is None

    @property
    def _scanning(self) -> bool:
        return self._text is not None

    def _just_ended(self, now: float) -> bool:
        return now - self._ended_at < PAUSE_SECONDS

    def _add(self, text: str, now: float, spoilt: bool = False) -> list[Reading]:
        whole = (self._text or "") + text
        self._text, self._heard_at = whole[:MAX_SCAN_CHARS], now
        self._spoilt |= spoilt
        if len(whole) <= MAX_SCAN_CHARS or self._refused_at is not None:
            return []
        self._spoilt, self._refused_at = True, now
        self.frames["corrupt"] += 1
        return [misread(whole)]

    def _end(self, now: float, spoilt: bool = False) -> list[Reading]:
        text, refused_at, spoilt = self._text, self._refused_at, spoilt or self._spoilt
        self._text, self._refused_at, self._spoilt = None, None, False
        # A line that ran on long after it was refused may hide a later card, so it is reported again.
        if text is None or (refused_at is not None and now - refused_at < PAUSE_SECONDS):
            return []
        if text and not spoilt and self._just_ended(now) and re.fullmatch(_PADDING, text):
            return []  # the last scan's suffix, in a packet of its own
        self._ended_at = now
        reading = misread(text) if spoilt else self._judge(text)
        self.frames["corrupt" if spoilt else "unknown" if isinstance(reading, Misread) else "ok"] += 1
        return [reading]

    def _expire(self, now: float) -> list[Reading]:
        """Gives up a hanging scan. `feed` starts with this, so that two halves never make a code."""
        if self._scanning and now - self._heard_at >= PAUSE_SECONDS:
            return self._end(self._heard_at, spoilt=True)
        return []
