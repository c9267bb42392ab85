"""Limits how many calls the wallet gets at once, and says whose fault it is when a turn does not come."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NotSent


class Busy(Exception):
    """The wallet is answering, and too many calls were ahead of this one, which was never sent."""


class Turns:
    """Stakes and balances each have their own, so that no crowd of readers delays a bet."""

    def __init__(self, wallet: HttpWallet, on_busy: Callable[[], None]) -> None:
        self._wallet, self._on_busy = wallet, on_busy
        self._free = asyncio.Semaphore(wallet.calls_at_once)

    @asynccontextmanager
    async def take(self, seconds: float) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                await self._free.acquire()
        except TimeoutError:
            if not self._wallet.contact.up:
                raise NotSent("the calls ahead of it are getting no answer") from None
            self._on_busy()
            raise Busy from None
        try:
            yield
        finally:
            self._free.release()
