"""Limits on how many requests clients may have open, and on how often they may send them."""

import math
import time
from dataclasses import dataclass

from cachetools import TTLCache

from controller.adapters.http import limits
from controller.core.actors import PLAYER, VIEWER, Actor


class OpenRequests:
    """Keeps players and viewers, whose devices anyone may touch, from using up the staff's connections."""

    def __init__(self, max_connections: int) -> None:
        self._room_for_public = int(max_connections * limits.PUBLIC_SHARE)
        self._by_actor: dict[Actor, int] = {}

    def add(self, actor: Actor) -> None:
        is_public = actor.role in (PLAYER, VIEWER)
        if actor.role == PLAYER and self._by_actor.get(actor, 0) >= limits.MAX_REQUESTS_A_PLAYER:
            message = f"A player may have {limits.MAX_REQUESTS_A_PLAYER} requests and streams open at once."
            raise limits.try_later("too_many_requests", message, 429)
        if is_public and self._room_for_public <= 0:
            message = "There is no room for another connection."
            raise limits.try_later("too_many_connections", message, 503, Connection="close")
        self._room_for_public -= is_public
        self._by_actor[actor] = self._by_actor.get(actor, 0) + 1

    def remove(self, actor: Actor) -> None:
        self._room_for_public += actor.role in (PLAYER, VIEWER)
        if left := self._by_actor.pop(actor) - 1:
            self._by_actor[actor] = left


@dataclass(slots=True)
class _Window:
    ends: float
    count: int = 0


class RateLimit:
    """Allows each key `most` uses a minute. When too many keys are counted, the longest idle is dropped."""

    def __init__(self, most: int, code: str, message: str) -> None:
        self._most, self._code, self._message = most, code, message
        self._windows: TTLCache[str, _Window] = TTLCache(limits.MAX_COUNTED, limits.RATE_SECONDS)

    def count(self, key: str, uses: int = 1) -> int:
        """Returns how many uses are left. Raises Refusal beyond the limit."""
        try:
            window = self._windows[key]
        except KeyError:
            window = self._windows[key] = _Window(time.monotonic() + limits.RATE_SECONDS)
        window.count += uses
        if window.count > self._most:
            raise limits.try_later(self._code, self._message, 429, math.ceil(window.ends - time.monotonic()))
        return self._most - window.count


def player_write_limit() -> RateLimit:
    """Even a player with no money can add records, and each takes disk and wakes subscribers."""
    message = f"A player may send {limits.MAX_PLAYER_WRITES:,} changes a minute."
    return RateLimit(limits.MAX_PLAYER_WRITES, "too_many_requests", message)
