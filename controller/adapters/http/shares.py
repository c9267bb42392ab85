"""Shares open requests and memory among clients, so that none of them can shut out the others."""

from collections import Counter

from controller.adapters.http import limits
from controller.core.actors import PLAYER, VIEWER, Actor
from controller.core.refusal import Refusal

_PUBLIC = (PLAYER, VIEWER)  # their tokens sit on devices that anyone may touch


class Shares:
    def __init__(self, connections: int) -> None:
        self._most_public = int(connections * limits.PUBLIC_SHARE)
        self._public = 0
        self._requests: dict[str, int] = {}  # by player
        self._body_bytes: Counter[str] = Counter()  # by role

    def open_request(self, by: Actor) -> None:
        is_player, is_public = by.role == PLAYER, by.role in _PUBLIC
        if is_player and self._requests.get(by.name, 0) >= limits.MAX_REQUESTS_A_PLAYER:
            message = f"A player may have {limits.MAX_REQUESTS_A_PLAYER} requests and streams open at once."
            raise limits.try_later("too_many_requests", message, 429)
        if is_public and self._public >= self._most_public:
            message = "The table has no room for another connection. Send this again shortly."
            raise Refusal("too_many_connections", message, 503, {"Retry-After": "1", "Connection": "close"})
        self._public += is_public
        if is_player:
            self._requests[by.name] = self._requests.get(by.name, 0) + 1

    def close_request(self, by: Actor) -> None:
        self._public -= by.role in _PUBLIC
        if left := self._requests.get(by.name, 0) - (by.role == PLAYER):
            self._requests[by.name] = left
        else:
            self._requests.pop(by.name, None)

    def take_memory(self, role: str, size: int, body_so_far: int) -> None:
        large = body_so_far + size > limits.SMALL_BODY_BYTES
        if large and self._body_bytes[role] + size > limits.MAX_BODY_BYTES_A_ROLE:
            raise limits.try_later("busy", "Too many large requests are open. Send this again shortly.", 503)
        self._body_bytes[role] += size

    def give_back_memory(self, role: str, size: int) -> None:
        self._body_bytes[role] -= size
