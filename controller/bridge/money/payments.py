"""Sends the wallet what it is owed: each player's payments in order, and all players side by side."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import astuple, replace

from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import Retry
from controller.bridge.peers.wallet import Call, Transaction, WalletRefusal

log = logging.getLogger(__name__)

LOOK_SECONDS = 1  # for what a person has sent again

# Why a payment waits for a person although the wallet has not refused it.
BEHIND = "behind"
NOT_DEBITED = "not_debited"
RESTORED = "restored"
FORGOTTEN = "forgotten"

_FIELDS = Transaction.__struct_fields__
_COLUMNS = ", ".join(_FIELDS)


class Payments:
    def __init__(self, store: BridgeStore, wallet: HttpWallet, tasks: asyncio.TaskGroup) -> None:
        self._store, self._tasks = store, tasks
        self._calls: dict[Call, Callable[[Transaction], Awaitable[object]]] = {
            "debit": wallet.debit,
            "credit": wallet.credit,
            "rollback": wallet.rollback,
        }
        self._turns = asyncio.Semaphore(wallet.calls_at_once)
        self._senders: dict[str, asyncio.Task[None]] = {}  # by player

    def add(self, call: Call, transaction: Transaction, wait_because: str | None = None) -> int:
        """Records a payment and returns its number. Unless it waits for a person, it is sent once on disk."""
        row = (call, "due", time.time(), *astuple(transaction))
        number = self._store.insert("payments", f"call, state, since, {_COLUMNS}", *row)
        if wait_because:
            self._hold(number, transaction, wait_because)
        else:
            self._start_sender(transaction.player)
        return number

    def has(self, payment_id: str) -> bool:
        return bool(self._store.read("SELECT 1 FROM payments WHERE id = ?", payment_id))

    def is_sending(self, player: str) -> bool:
        return player in self._senders

    async def until_sent(self, player: str) -> None:
        if sender := self._senders.get(player):
            await asyncio.wait([sender])

    def pending(self, player: str) -> int:
        """What is still on its way to the player's wallet. An unconfirmed debit may have taken nothing."""
        query = (
            "SELECT call, amount FROM payments WHERE state = 'due' AND player = ? AND NOT EXISTS (SELECT 1"
            " FROM stakes WHERE bet = payments.bet AND id = payments.reference AND state = 'unconfirmed')"
        )
        return sum(-amount if call == "debit" else amount for call, amount in self._store.read(query, player))

    async def keep_looking(self) -> None:
        """Finds what an earlier run left, and what `tableside-bridge retry` has made due again."""
        seen = None
        while True:
            (version,) = self._store.read("PRAGMA data_version")[0]  # only other connections change it
            if version != seen:
                seen = version
                for (player,) in self._store.read("SELECT DISTINCT player FROM payments WHERE state = 'due'"):
                    self._start_sender(player)
            await asyncio.sleep(LOOK_SECONDS)

    def _start_sender(self, player: str) -> None:
        if player not in self._senders:
            self._senders[player] = self._tasks.create_task(self._send_all(player))

    async def _send_all(self, player: str) -> None:
        query = (
            f"SELECT n, call, {_COLUMNS} FROM payments WHERE state = 'due' AND player = ? ORDER BY n LIMIT 1"
        )
        while rows := self._store.read(query, player):
            number, call, *values = rows[0]
            read = Transaction(**dict(zip(_FIELDS, values, strict=True)))
            await self._send(number, call, replace(read, round_closed=bool(read.round_closed)))
        del self._senders[player]

    async def _send(self, number: int, call: Call, transaction: Transaction) -> None:
        # A correction that undoes one which the wallet refused would pay out what was never taken.
        earlier = "SELECT 1 FROM payments WHERE state = 'waiting' AND bet = ? AND n < ? AND reason != ?"
        if call != "rollback" and self._store.read(earlier, transaction.bet, number, NOT_DEBITED):
            return self._hold(number, transaction, BEHIND)
        await self._store.on_disk()
        try:
            await Retry()(partial(self._attempt, call, transaction))
        except WalletRefusal as refusal:
            return self._hold(number, transaction, refusal.reason)
        self._store.write("UPDATE payments SET state = 'done', reason = NULL WHERE n = ?", number)
        return None

    async def _attempt(self, call: Call, transaction: Transaction) -> None:
        async with self._turns:  # which a payment does not keep while it pauses
            await self._calls[call](transaction)

    def _hold(self, number: int, transaction: Transaction, reason: str) -> None:
        statement = "UPDATE payments SET state = 'waiting', reason = ?, since = ? WHERE n = ?"
        self._store.write(statement, reason, time.time(), number)
        log.error(
            "A %s of %d for %s waits for a person (%s): see `tableside-bridge waiting`.",
            *(transaction.kind, transaction.amount, transaction.player, reason),
        )
