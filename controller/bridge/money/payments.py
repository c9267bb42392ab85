"""Sends the wallet what it is owed: each player's payments in order, and all players side by side."""

import asyncio
import logging
import time
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import asdict

from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.http_wallet import HttpWallet
from controller.bridge.peers.retry import Retry
from controller.bridge.peers.wallet import Call, Transaction, WalletRefusal
from controller.journal.database import named_rows

log = logging.getLogger(__name__)

LOOK_SECONDS = 1  # for what a person has sent again

# Why a payment waits for a person although the wallet has not refused it.
BEHIND = "behind"
NOT_DEBITED = "not_debited"
RESTORED = "restored"
FORGOTTEN = "forgotten"


class Payments:
    def __init__(self, store: BridgeStore, wallet: HttpWallet, tasks: asyncio.TaskGroup) -> None:
        self._store, self._tasks = store, tasks
        self._calls = {"debit": wallet.debit, "credit": wallet.credit, "rollback": wallet.rollback}
        self._senders: dict[str, asyncio.Task[None]] = {}  # by player

    def add(self, call: Call, transaction: Transaction, wait_because: str | None = None) -> int:
        """Records a payment and returns its number. Unless it waits for a person, it is sent once on disk."""
        row = {**asdict(transaction), "call": call, "state": "due", "since": time.time()}
        number = self._store.insert("payments", row)
        if wait_because:
            self._hold(number, transaction, wait_because)
        else:
            self._start_sender(transaction.player)
        return number

    def has(self, payment_id: str) -> bool:
        return bool(self._store.read("SELECT 1 FROM payments WHERE id = ?", payment_id))

    async def until_sent(self, player: str) -> None:
        if sender := self._senders.get(player):
            await asyncio.wait([sender])

    def pending(self, player: str) -> int:
        """What is still on its way to the player's wallet."""
        query = "SELECT call, amount FROM payments WHERE state = 'due' AND player = ?"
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
        query = "SELECT * FROM payments WHERE state = 'due' AND player = ? ORDER BY n LIMIT 1"
        while rows := named_rows(self._store.db, query, player):
            await self._send(rows[0])
        del self._senders[player]

    async def _send(self, row: dict[str, Any]) -> None:
        fields = {name: row[name] for name in Transaction.__struct_fields__}
        transaction = msgspec.convert(fields, Transaction, strict=False)  # SQLite has no booleans
        # A correction that undoes one which the wallet refused would pay out what was never taken.
        earlier = "SELECT 1 FROM payments WHERE state = 'waiting' AND bet = ? AND n < ? AND reason != ?"
        if row["call"] != "rollback" and self._store.read(earlier, row["bet"], row["n"], NOT_DEBITED):
            return self._hold(row["n"], transaction, BEHIND)
        await self._store.on_disk()
        try:
            await Retry()(partial(self._calls[row["call"]], transaction))
        except WalletRefusal as refusal:
            return self._hold(row["n"], transaction, refusal.reason)
        self._store.write("UPDATE payments SET state = 'done', reason = NULL WHERE n = ?", row["n"])
        return None

    def _hold(self, number: int, transaction: Transaction, reason: str) -> None:
        statement = "UPDATE payments SET state = 'waiting', reason = ?, since = ? WHERE n = ?"
        self._store.write(statement, reason, time.time(), number)
        log.error(
            "A %s of %d for %s waits for a person (%s): see `tableside-bridge waiting`.",
            *(transaction.kind, transaction.amount, transaction.player, reason),
        )
