"""The first moments of a connection, when what arrives may be old or may not be the device's at all.

A serial device server keeps what came while nobody was connected, and sends it on connecting, often after
a banner and telnet bytes. Nothing in those bytes gives their age, so they are told apart by time alone.
"""

import math
from collections import deque

from drivers.readings import Notice

DISCARD_SECONDS = 1.0
# Several times what any real wheel sends, and less than a backlog, which comes as fast as the line allows.
WHEEL_BYTES_PER_SECOND = 800
# No server's buffer takes this long to cross a network. A wheel that keeps it up is a sped-up simulator.
MAX_BACKLOG_SECONDS = 15.0

STALE_INPUT = Notice(
    "stale_input",
    "The shoe sent something just as it was connected. That may be old, so it was not dealt. "
    "If a card was drawn just now, scan it again.",
)


def is_blank(data: bytes) -> bool:
    """True for only NULs, or for a USB keyboard's report that no key is down."""
    return not data.removeprefix(b"\x02").strip(b"\0")


class StaleInputFilter:
    """Lasts for `seconds`, and then for as long as input comes faster than the live device would send it.

    It reads no clock. Give it all input until `is_over`, and only then give any to a new decoder.
    """

    def __init__(self, seconds: float, live_bytes_per_second: float, max_seconds: float) -> None:
        self.discarded = False  # whether anything came that was not blank
        self._seconds = seconds
        self._live_rate = live_bytes_per_second
        self._max_seconds = max_seconds
        self._began = self._last_asked = math.inf
        self._new_bytes = 0
        self._recent: deque[tuple[float, int]] = deque()  # times and sizes, over the last half of `seconds`

    @classmethod
    def of_shoe(cls, seconds: float = DISCARD_SECONDS) -> "StaleInputFilter":
        """An idle shoe is silent, so it is believed only once it has been quiet."""
        return cls(seconds, 0, math.inf)

    @classmethod
    def of_wheel(cls, seconds: float = DISCARD_SECONDS, networked: bool = True) -> "StaleInputFilter":
        """A local port is emptied as it opens, so only a network can bring a long backlog."""
        return cls(seconds, WHEEL_BYTES_PER_SECOND, seconds + (MAX_BACKLOG_SECONDS if networked else 0))

    def discard(self, data: bytes) -> None:
        if not is_blank(data):
            self.discarded = True
            self._new_bytes += len(data)

    def is_over(self, now: float) -> bool:
        """Ask about ten times a second, each time after all waiting input has been discarded."""
        self._began = min(self._began, now)
        # This process may have stalled since it took its input, so that is complete only up to the last call.
        heard_until, self._last_asked = min(self._last_asked, now), now
        if self._new_bytes:
            self._recent.append((now, self._new_bytes))
            self._new_bytes = 0
        since = heard_until - self._seconds / 2
        while self._recent and self._recent[0][0] <= since:
            self._recent.popleft()
        drained = sum(size for _, size in self._recent) <= self._live_rate * (now - since)
        return heard_until - self._began >= (self._seconds if drained else self._max_seconds)
