"""Keeps a message that could repeat at every turn of a loop from flooding the log."""

import time


class Throttle:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due: float | None = None

    def is_due(self) -> bool:
        """True at the first call, and then once in every period."""
        if self._due is not None and time.monotonic() < self._due:
            return False
        self._due = time.monotonic() + self._seconds
        return True

    def reset(self) -> bool:
        """Returns True if it has been due since the last reset."""
        was_used, self._due = self._due is not None, None
        return was_used
