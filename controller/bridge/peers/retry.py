"""Sending the same call again until it is answered."""

import asyncio
import math
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 15
SHORTEST_ATTEMPT_SECONDS = 0.05

Answer = TypeVar("Answer")


class NoAnswer(Exception):
    """The call may have been carried out, or may still be. The message says why that is not known."""


class NotSent(NoAnswer):
    """The call never left the bridge, so it cannot be carried out."""


class Retry:
    def __init__(self, seconds: float = math.inf) -> None:
        """No attempt begins after `seconds`. One that has begun is left to its own time limit."""
        self._until = time.monotonic() + seconds
        self.in_doubt = False  # an attempt went unanswered, so even a later refusal is not the last word

    @property
    def seconds_left(self) -> float:
        return max(SHORTEST_ATTEMPT_SECONDS, self._until - time.monotonic())

    async def __call__(self, call: Callable[[], Awaitable[Answer]]) -> Answer:
        longest = FIRST_PAUSE_SECONDS
        while True:
            try:
                return await call()
            except NoAnswer as why:
                self.in_doubt |= not isinstance(why, NotSent)
                pause = longest * random.uniform(0.5, 1)  # by chance, so that a crowd does not return as one
                if pause + SHORTEST_ATTEMPT_SECONDS > self.seconds_left:
                    raise
            await asyncio.sleep(pause)
            longest = min(2 * longest, LONGEST_PAUSE_SECONDS)
