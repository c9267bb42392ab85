"""Sending the same call again until it is answered."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 15

Answer = TypeVar("Answer")


class NoAnswer(Exception):
    """The call may have been carried out, or may still be. The message says why that is not known."""


class Retry:
    def __init__(self, seconds: float | None = None) -> None:
        """Without `seconds` it never gives up."""
        self._seconds = seconds
        self.in_doubt = False  # an attempt went unanswered, so even a later refusal is not the last word

    async def __call__(self, call: Callable[[], Awaitable[Answer]]) -> Answer:
        pause = FIRST_PAUSE_SECONDS
        try:
            async with asyncio.timeout(self._seconds):
                while True:
                    try:
                        return await call()
                    except NoAnswer:
                        self.in_doubt = True
                    # By chance, so that a crowd does not return as one.
                    await asyncio.sleep(pause * random.uniform(0.5, 1))
                    pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        except TimeoutError:
            self.in_doubt = True
            raise NoAnswer(f"no answer came within {self._seconds:g} s") from None
