"""The bridge's own records, in SQLite. Whatever it means to do is here before it calls anybody."""

import asyncio
from pathlib import Path
from typing import Any

import apsw

from controller.journal.database import connect, connect_read_only
from drivers.errors import UserError

FORMAT_VERSION = 1
APPLICATION_ID = 0x54424C42  # "TBLB"
LAZY_COMMIT_SECONDS = 0.05  # for what nobody waits on. If that is lost, a call is only sent again

SCHEMA = f"""
-- table and currency; cursor, our place in the feed; era, which is new after each restore; rereading
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

CREATE TABLE sessions (token_sha256 TEXT PRIMARY KEY, session TEXT NOT NULL, expires_at TEXT NOT NULL);
CREATE INDEX sessions_by_age ON sessions (expires_at);

-- A debit for a bet or a raise. Its state goes from asking, through paid, to placed; or ends as refused.
-- It ends as unconfirmed if it is refused while the wallet may or may not have taken it.
-- One that was placed is forgotten if the table then loses it.
CREATE TABLE stakes (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL, route TEXT NOT NULL, request TEXT NOT NULL, digest TEXT NOT NULL,
    bet TEXT NOT NULL, player TEXT NOT NULL, session TEXT, era TEXT NOT NULL, round INTEGER NOT NULL,
    wager TEXT NOT NULL, stake INTEGER NOT NULL, amount INTEGER NOT NULL, at TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'asking', reason TEXT, message TEXT,
    transfer TEXT, -- its id in the feed, once it has been seen there
    repaid INTEGER NOT NULL DEFAULT 0 -- the feed has given its bet's payout or refund
);
CREATE INDEX stakes_by_bet ON stakes (bet);
CREATE INDEX stakes_by_round ON stakes (era, round);
CREATE INDEX stakes_by_request ON stakes (request);
CREATE INDEX stakes_unfinished ON stakes (n) WHERE state IN ('asking', 'paid');
CREATE INDEX stakes_unseen ON stakes (n) WHERE state = 'placed' AND transfer IS NULL;

-- Every other call that moves money. Its state is due, done, waiting (for a person) or dismissed.
CREATE TABLE payments (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, call TEXT NOT NULL, kind TEXT NOT NULL,
    player TEXT NOT NULL, session TEXT, amount INTEGER NOT NULL, round TEXT NOT NULL, bet TEXT,
    reference TEXT, round_closed INTEGER NOT NULL, at TEXT NOT NULL,
    state TEXT NOT NULL, since REAL NOT NULL, reason TEXT, note TEXT
);
CREATE INDEX payments_due ON payments (player, n) WHERE state = 'due';
CREATE INDEX payments_waiting ON payments (bet, n) WHERE state = 'waiting';

-- The rounds of each player that the wallet has not yet been told are over.
CREATE TABLE open_rounds (
    era TEXT, round INTEGER, player TEXT, session TEXT, reference TEXT NOT NULL,
    PRIMARY KEY (era, round, player)
) WITHOUT ROWID;

-- A place in the feed before each day's first transfer, so that reconciling need not read it all.
CREATE TABLE days (n INTEGER PRIMARY KEY, day TEXT NOT NULL UNIQUE, cursor TEXT);

PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def open_store(path: Path, create: bool = False, read_only: bool = False) -> apsw.Connection:
    if not (create or path.exists()):
        raise UserError(f"{path}: the bridge has no records yet. It begins them when it first runs.")
    db = connect_read_only(path) if read_only else connect(path, busy_seconds=10)
    marks = db.pragma("application_id"), db.pragma("user_version")
    is_new = create and not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not is_new and marks != (APPLICATION_ID, FORMAT_VERSION):
        db.close()
        raise UserError(f"{path}: is not the records of a bridge, or a later release wrote it.")
    if not read_only:
        db.pragma("journal_mode", "WAL")
        db.pragma("synchronous", "FULL")
    if is_new:
        with db:
            db.execute(SCHEMA)
    return db


def unusable(path: Path, error: Exception) -> UserError:
    return UserError(f"{path}: cannot be used: {error}. Check the disk's space and the folder's permissions.")


def read_fact(db: apsw.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


class BridgeStore:
    """What a task writes between two awaits is committed whole. Many tasks share one commit."""

    def __init__(self, db: apsw.Connection) -> None:
        self.db = db
        self._written, self._wanted = asyncio.Event(), asyncio.Event()
        self._committed = asyncio.Event()  # a new one for each commit
        self._failure: apsw.Error | None = None

    def read(self, query: str, *values: Any) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def write(self, statement: str, *values: Any) -> int:
        """Returns the number of rows changed."""
        if self._failure:
            raise self._failure
        self._written.set()
        try:
            if not self.db.in_transaction:
                self.db.execute("BEGIN IMMEDIATE")
            self.db.execute(statement, values)
            return self.db.changes()
        except apsw.Error as error:
            self._failure = error  # SQLite may have dropped what others wrote before this
            raise

    def insert(self, table: str, columns: str, *values: Any) -> int:
        self.write(f"INSERT INTO {table} ({columns}) VALUES (?{', ?' * (len(values) - 1)})", *values)
        return self.db.last_insert_rowid()

    def fact(self, name: str) -> str | None:
        return read_fact(self.db, name)

    def note(self, **facts: str | None) -> None:
        for name, value in facts.items():
            self.write("REPLACE INTO facts VALUES (?, ?)", name, value)

    async def on_disk(self) -> None:
        """Returns once all that has been written is on disk, or raises the error that prevented that."""
        if self._written.is_set():
            self._wanted.set()
            await self._committed.wait()
        if self._failure:
            raise self._failure

    async def keep_committing(self) -> None:
        """If this fails, the bridge must start afresh: its memory is ahead of its disk."""
        while True:
            await self._written.wait()
            lazy = asyncio.get_running_loop().call_later(LAZY_COMMIT_SECONDS, self._wanted.set)
            await self._wanted.wait()
            lazy.cancel()
            try:
                self.write("COMMIT")
            finally:
                self._committed.set()
            self._written.clear()
            self._wanted.clear()
            self._committed = asyncio.Event()
