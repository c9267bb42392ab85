"""Follows the table's transfers, and turns each into a payment exactly once.

A page's payments and the cursor after it are committed together, and a payment has its transfer's id.
"""

import asyncio
import logging
import secrets
import time
import uuid
from contextlib import suppress

from controller.bridge.money.payments import FORGOTTEN, NOT_DEBITED, RESTORED, Payments
from controller.bridge.money.stakes import Stake, find_stakes, round_name
from controller.bridge.money.store import BridgeStore
from controller.bridge.peers.http_wallet import TableFacts
from controller.bridge.peers.retry import NoAnswer
from controller.bridge.peers.table import PAGE, Json, Table
from controller.bridge.peers.wallet import Transaction
from controller.core.events import timestamp
from controller.core.refusal import Refusal
from controller.journal.transfers import FOREIGN_CURSOR, OLDEST, Transfer
from drivers.errors import ConfigError

log = logging.getLogger(__name__)

POLL_SECONDS = 1  # in case the event stream is silent
PAYING_EVENTS = ("bet_withdrawn", "round_settled", "round_void", "round_corrected", "table_closed")

PlayersRound = tuple[str, int, str]  # an era, a round and a player


def check_same_table(store: BridgeStore, facts: TableFacts) -> None:
    if store.fact("era") is None:
        store.note(table=facts.table, currency=facts.currency, era=_new_era())
    table, currency = store.fact("table"), store.fact("currency")
    if (facts.table, facts.currency) != (table, currency):
        raise ConfigError(
            f"table.url: that is {facts.table} in {facts.currency}, and bridge.state_dir holds the records "
            f"of {table} in {currency}. Each table needs a bridge and a state folder of its own."
        )
    store.note(currency_digits=str(facts.currency_digits))


def _new_era() -> str:
    return secrets.token_hex(4)


class TransferFollower:
    def __init__(self, store: BridgeStore, table: Table, payments: Payments) -> None:
        self._store, self._table, self._payments = store, table, payments
        self.table_id = store.fact("table") or ""
        self.era = store.fact("era") or ""
        self.following = False  # the last attempt reached the end of the feed
        self._news = asyncio.Event()
        self._next_attempt = asyncio.Event()  # set when an attempt that has yet to begin has ended

    def on_event(self, event: str | None) -> None:
        if event is None or event in PAYING_EVENTS:
            self._news.set()

    async def catch_up(self) -> None:
        """Waits for a reading of the feed that begins after this call."""
        self._news.set()
        await self._next_attempt.wait()

    async def keep_following(self) -> None:
        while True:
            self._news.clear()
            attempt, self._next_attempt = self._next_attempt, asyncio.Event()
            try:
                await self._read_to_the_end()
            except (NoAnswer, Refusal) as why:
                if isinstance(why, Refusal):
                    self._table.contact.missed(NoAnswer(f"it refuses to give its transfers: {why}"))
                self.following = False
            attempt.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._news.wait()

    async def _read_to_the_end(self) -> None:
        while True:
            cursor = self._store.fact("cursor")
            try:
                page = await self._table.transfers(cursor or OLDEST)
            except Refusal as refusal:
                if refusal.code != FOREIGN_CURSOR or cursor is None:
                    raise
                self.following = False
                check_same_table(self._store, await self._table.facts())
                self._begin_again()
                continue
            at_the_end = len(page["transfers"]) < PAGE
            self._take_page(cursor, page, at_the_end)
            if at_the_end:
                self.following = True
                return

    def _take_page(self, cursor: str | None, page: Json, at_the_end: bool) -> None:
        store, transfers = self._store, page["transfers"]
        last_credits: dict[PlayersRound, int] = {}
        for transfer in transfers:
            stakes = find_stakes(store, "bet = ? AND state IN ('paid', 'placed')", transfer["bet"])
            if transfer["kind"] == "stake" and self._match(transfer, stakes):
                continue
            if not self._payments.has(transfer["id"]):
                self._pay(transfer, stakes[0] if stakes else None, last_credits)
        for day in sorted({transfer["at"][:10] for transfer in transfers}):
            store.write("INSERT OR IGNORE INTO days (day, cursor) VALUES (?, ?)", day, cursor)
        if at_the_end and store.fact("rereading"):
            store.note(rereading=None)
        if not store.fact("rereading"):
            self._find_forgotten(page["paid_through"])
            self._close_rounds(page["paid_through"], last_credits)
        if page["next"] != cursor:
            store.note(cursor=page["next"])

    def _match(self, transfer: Transfer, stakes: list[Stake]) -> bool:
        """Returns True if the bridge has debited this stake."""
        wanted = (transfer["player"], transfer["round"], -transfer["amount"])
        for stake in stakes:
            if (
                stake.transfer in (None, transfer["id"])
                and (stake.player, stake.round, stake.amount) == wanted
            ):
                if stake.transfer is None:
                    self._store.write("UPDATE stakes SET transfer = ? WHERE n = ?", transfer["id"], stake.n)
                    row = (stake.era, stake.round, stake.player, stake.session, stake.id)
                    self._store.write("INSERT OR IGNORE INTO open_rounds VALUES (?, ?, ?, ?, ?)", *row)
                return True
        return False

    def _pay(self, transfer: Transfer, stake: Stake | None, last_credits: dict[PlayersRound, int]) -> None:
        wait_because: str | None
        if stake is None or stake.transfer is None or stake.is_raise or transfer["kind"] == "stake":
            stake, wait_because = None, NOT_DEBITED  # somebody has placed it behind our back
        else:
            # What the table has forgotten may have paid this bet already.
            wait_because = None if stake.era == self.era else RESTORED
        era = stake.era if stake else self.era
        transaction = Transaction(
            id=transfer["id"],
            kind=transfer["kind"],
            player=transfer["player"],
            session=stake.session if stake else None,
            amount=abs(transfer["amount"]),
            round=round_name(self.table_id, era, transfer["round"]),
            bet=transfer["bet"],
            reference=stake.id if stake else None,
            at=transfer["at"],
        )
        number = self._payments.add(
            "credit" if transfer["amount"] > 0 else "debit", transaction, wait_because
        )
        if transfer["kind"] in ("payout", "refund"):
            self._store.write("UPDATE stakes SET repaid = 1 WHERE bet = ?", transfer["bet"])
        key = (era, transfer["round"], transfer["player"])
        last_credits.pop(key, None)
        if transfer["amount"] > 0 and not wait_because:
            last_credits[key] = number

    def _close_rounds(self, paid_through: int, last_credits: dict[PlayersRound, int]) -> None:
        """A winner's last credit says that the round is over. Anybody else gets a credit of nothing."""
        over, values = (
            "FROM open_rounds WHERE era != ? OR round <= ?",
            (self.era, paid_through),
        )
        rows = self._store.read(f"SELECT * {over}", *values)
        for era, number, player, session, reference in rows:
            if credit := last_credits.get((era, number, player)):  # it has not been sent yet
                self._store.write("UPDATE payments SET round_closed = 1 WHERE n = ?", credit)
                continue
            ending = Transaction(
                id=str(uuid.uuid4()),
                kind="round_end",
                player=player,
                session=session,
                amount=0,
                round=round_name(self.table_id, era, number),
                bet=None,
                reference=reference,
                round_closed=True,
                at=timestamp(time.time()),
            )
            self._payments.add("credit", ending)
        if rows:
            self._store.write(f"DELETE {over}", *values)

    # After a restore or a takeover

    def _begin_again(self) -> None:
        log.error(
            "The table has been restored from a backup, so its transfers are read again from the start. "
            "Nothing more is paid on an earlier bet without a person: see `tableside-bridge waiting`."
        )
        self.era = _new_era()
        self._store.note(era=self.era, cursor=None, rereading="yes")
        self._store.write("DELETE FROM days")
        self._store.write(  # the stakes whose end we never saw must be found in the feed again
            "UPDATE stakes SET transfer = NULL"
            " WHERE NOT repaid AND (era, round) IN (SELECT era, round FROM open_rounds)"
        )

    def _find_forgotten(self, paid_through: int) -> None:
        """Stakes that the table took, and that its feed has gone past without showing."""
        unseen = "state = 'placed' AND transfer IS NULL AND (era != ? OR round <= ?)"
        for stake in find_stakes(self._store, unseen, self.era, paid_through):
            statement = "UPDATE stakes SET state = 'forgotten', reason = ?, message = ? WHERE n = ?"
            self._store.write(statement, FORGOTTEN, "The table took this stake, and then lost it.", stake.n)
            self._payments.add("rollback", stake.rollback(self.table_id), FORGOTTEN)
