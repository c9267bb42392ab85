"""Lets so many requests of one kind work at once. The rest wait here, where they are in nobody's way."""

import asyncio
import time
from collections import deque

from controller.adapters.http import limits


class Turns:
    """With `most_seconds`, a newcomer is refused at once while the queue is longer than that."""

    def __init__(self, at_once: int, most_seconds: float | None = None) -> None:
        self._free = at_once
        self._most_seconds = most_seconds
        self._waiting: deque[tuple[float, asyncio.Future[None]]] = deque()  # each since when

    async def __aenter__(self) -> None:
        if self._free:
            self._free -= 1
            return
        now = time.monotonic()
        if self._most_seconds and self._waiting and now - self._waiting[0][0] > self._most_seconds:
            raise limits.try_later("busy", "Too many requests are waiting. Send this one again shortly.", 503)
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append((now, turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._pass_on()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._pass_on()

    def _pass_on(self) -> None:
        while self._waiting:
            if not (turn := self._waiting.popleft()[1]).done():
                turn.set_result(None)
                return
        self._free += 1


class Turnstile:
    """Lets so many through in one turn of the loop, so that a stampede leaves it time for everybody else."""

    def __init__(self, a_turn: int) -> None:
        self._a_turn = self._free = a_turn
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def wait(self) -> None:
        if self._free == self._a_turn:
            asyncio.get_running_loop().call_soon(self._next_turn)
        if self._free:
            self._free -= 1
        else:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn

    def _next_turn(self) -> None:
        self._free = self._a_turn
        while self._free and self._waiting:
            if not (turn := self._waiting.popleft()).done():
                turn.set_result(None)
                self._free -= 1
        if self._free < self._a_turn:
            asyncio.get_running_loop().call_soon(self._next_turn)
