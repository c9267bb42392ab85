"""Reads a player's balance from the wallet, as the fields that the bridge adds to their account."""

import asyncio
from contextlib import suppress

from controller.bridge.money.follower import TransferFollower
from controller.bridge.money.payments import Payments
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import NoAnswer, Retry
from controller.bridge.peers.table import Json
from controller.bridge.peers.turns import Busy, Turns
from controller.bridge.peers.wallet import WalletRefusal

SETTLE_SECONDS = 1  # that reading a balance waits for the feed and the player's payments
TURN_SECONDS = 4  # and then for its turn at the wallet
BALANCE_SECONDS = 2  # and then for all attempts at the call


class Balances:
    def __init__(
        self, wallet: HttpWallet, turns: Turns, follower: TransferFollower, payments: Payments
    ) -> None:
        self._wallet, self._turns, self._follower, self._payments = wallet, turns, follower, payments

    def at_rest(self, player: str) -> bool:
        return not self._payments.is_sending(player)

    async def read(self, player: str, session: str | None, catch_up: bool) -> Json:
        """Payments that are due get a moment to arrive first. `catch_up` looks for new ones in the feed."""
        with suppress(TimeoutError):
            async with asyncio.timeout(SETTLE_SECONDS):
                if catch_up:
                    await self._follower.catch_up()
                await self._payments.until_sent(player)
        pending = self._payments.pending(player)
        try:
            async with self._turns.take(TURN_SECONDS):
                retry = Retry(BALANCE_SECONDS)
                balance = await retry(lambda: self._wallet.balance(player, session, retry.seconds_left))
            return known_balance(balance, pending)
        except WalletRefusal as refusal:
            error, message = refusal.reason, refusal.message
        except NoAnswer:
            error, message = "wallet_unavailable", "Your wallet is not answering at the moment."
        except Busy:
            error, message = "bridge_busy", "The table is busy, so your balance will follow in a moment."
        return {"balance": None, "pending": pending, "wallet_problem": {"error": error, "message": message}}


def known_balance(balance: int, pending: int = 0) -> Json:
    return {"balance": balance, "pending": pending, "wallet_problem": None}
