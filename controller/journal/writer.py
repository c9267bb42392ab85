"""The one connection that writes the journal, and rebuilding the table's state from it."""

import secrets
import sqlite3
from pathlib import Path

import msgspec
from msgspec.structs import replace

from controller.core.events import Event, JournalCreated
from controller.core.game import Game
from controller.core.phases import OutOfPhase
from controller.core.state import AnyState
from controller.journal import caches, snapshot
from controller.journal.reader import JournalReader, Progress, quietly
from controller.journal.records import BadRecord, Record, chain
from controller.journal.schema import open_for_writing, unusable

SNAPSHOT_EVERY_BYTES = 100_000  # of records: about as much as a start ever replays, beside an open round

# What applying a record that makes no sense can raise.
NONSENSE = (OutOfPhase, LookupError, TypeError, ValueError, AttributeError)


class Journal(JournalReader):
    def __init__(self, path: Path, progress: Progress = quietly) -> None:
        super().__init__(open_for_writing(path))
        self.path = path
        self._progress = progress
        self._head: tuple[int, str] | None = None
        self._uncommitted: list[Record] = []
        self._bytes_since_snapshot = 0
        try:
            if not caches.have_our_shape(self.db):
                self.db.execute("BEGIN IMMEDIATE")  # so that a kill leaves them as they were
                self.build_caches("main", progress)
                self.db.commit()
        except BaseException as error:
            self.close()
            raise unusable(path, error) if isinstance(error, sqlite3.Error) else error from None

    def append(self, event: Event) -> None:
        """Adds to the open transaction. Look-ups on this connection see it at once."""
        if not self.db.in_transaction:
            self.db.execute("BEGIN IMMEDIATE")
        seq, previous_hash = self._head or self.head()
        salt = secrets.token_hex(8) if getattr(event, "evidence", None) else msgspec.UNSET
        event = replace(event, seq=seq + 1, salt=salt)
        body = msgspec.json.encode(event)
        record = Record(event, body, chain(previous_hash, body))
        insert(self.db, record)
        caches.derive(self.db, event)
        self._head = (record.seq, record.hash)
        self._uncommitted.append(record)
        self._bytes_since_snapshot += len(body)

    @property
    def has_uncommitted(self) -> bool:
        return self.db.in_transaction

    def commit(self) -> list[Record]:
        """Returns the records once they are on disk."""
        self.db.commit()
        records, self._uncommitted = self._uncommitted, []
        return records

    def rollback(self) -> None:
        self._head, self._uncommitted = None, []
        self.db.rollback()

    def empty_log(self) -> None:
        """Closing does this too, but says nothing if the disk is full."""
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def snapshot_if_due(self, state: AnyState) -> None:
        """`state` must be that of the last record."""
        if self._bytes_since_snapshot < SNAPSHOT_EVERY_BYTES or not state.fits_a_snapshot:
            return
        self.db.execute("BEGIN IMMEDIATE")
        snapshot.save(self, state)
        self.db.commit()
        self._bytes_since_snapshot = 0
        # Left to itself, SQLite would do this in whichever commit filled the log, even a result's.
        self.db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def load_state(self) -> AnyState | None:
        """The state after the last record, from the snapshot and what follows it. None for a new journal."""
        seq, state = snapshot.load(self)
        self._bytes_since_snapshot = 0
        for record in self.records_with_progress(seq, "Reading the table's state", self._progress):
            state = replay(self.game, state, record)
            self._bytes_since_snapshot += len(record.body)
        return state


def insert(db: sqlite3.Connection, record: Record) -> None:
    row = (record.seq, record.event.tag(), record.event.round, record.hash, record.body)
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?, CAST(? AS TEXT))", row)


def replay(game: Game, state: AnyState | None, record: Record) -> AnyState:
    """Applies a stored record. The first one makes the state."""
    event = record.event
    if isinstance(event, JournalCreated) != (state is None):
        raise BadRecord(record.seq, "is out of place: a journal is created once, by its first record")
    try:
        state = game.new_state(event.rules) if isinstance(event, JournalCreated) else state
        assert state is not None
        state.apply(event)
    except NONSENSE as error:
        raise BadRecord(record.seq, f"cannot be applied: {error}") from None
    return state
