"""Limits on how often: an address's failed sign-ins, and a player's writes."""

import logging
import math
from collections import OrderedDict

from controller.adapters.http import limits
from controller.core.refusal import Refusal

log = logging.getLogger(__name__)


def unauthorized() -> Refusal:
    return Refusal(
        "unauthorized",
        "Send a known token as `Authorization: Bearer TOKEN`.",
        401,
        {"WWW-Authenticate": "Bearer"},
    )


class _Tally:
    """Counts in a period that starts at the first. In a crowd, the longest quiet is forgotten."""

    def __init__(self) -> None:
        self._counts: OrderedDict[str, tuple[float, int]] = OrderedDict()  # until when, and how many

    def add(self, key: str, now: float) -> tuple[int, int]:
        """The count so far, and the seconds until it starts again."""
        until, count = self._counts.pop(key, (now, 0))
        if now >= until:
            until, count = now + limits.RATE_SECONDS, 0
        self._counts[key] = until, count + 1
        if len(self._counts) > limits.MAX_COUNTED:
            self._counts.popitem(last=False)
        return count + 1, math.ceil(until - now)


class Rates:
    def __init__(self) -> None:
        self._failures = _Tally()
        self._writes = _Tally()

    def failed_sign_in(self, address: str, now: float) -> Refusal:
        """The answer to an unknown token. A known one never comes here, so it is never locked out."""
        count, seconds = self._failures.add(address, now)
        if count <= limits.MAX_FAILURES:
            return unauthorized()
        if count == limits.MAX_FAILURES + 1:
            log.warning("%s keeps sending unknown tokens.", address)
        message = "Too many unknown tokens have come from this address. A known token still works."
        return limits.try_later("too_many_failures", message, 429, seconds)

    def admit_write(self, player: str, now: float) -> None:
        """Even a player with no money can add records, and each takes disk and wakes every subscriber."""
        count, seconds = self._writes.add(player, now)
        if count > limits.MAX_PLAYER_WRITES:
            message = f"A player may send {limits.MAX_PLAYER_WRITES:,} changes a minute."
            raise limits.try_later("too_many_requests", message, 429, seconds)
