"""The one connection that writes the journal, and rebuilding the table's state from it."""

import secrets
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

import apsw
import msgspec
from msgspec.structs import replace

from controller.core.events import (
    BetBlocked,
    BetsAccepted,
    BetSlip,
    Event,
    JournalCreated,
    StoredReply,
)
from controller.core.game import Game
from controller.core.money.history import KnownBet
from controller.core.round.machine import OutOfPhase
from controller.core.round.state import AnyState
from controller.journal import caches, daily_snapshots, snapshot
from controller.journal.database import DATABASE_ERRORS, rollback
from controller.journal.reader import JournalReader, Progress, no_progress
from controller.journal.records import BadRecord, Record, chain
from controller.journal.schema import open_for_writing, unusable

SNAPSHOT_EVERY_BYTES = 100_000  # of records: about as much as a start ever replays, beside an open round
LAST_RESORT_PAGES = 250_000  # a log of a gigabyte, which only commits without a pause can bring about

_ID = itemgetter("id")

# What applying a record that makes no sense can raise.
REPLAY_ERRORS = (OutOfPhase, LookupError, TypeError, ValueError, AttributeError)


class Journal(JournalReader):
    def __init__(self, path: Path, progress: Progress = no_progress) -> None:
        super().__init__(open_for_writing(path))
        self.path = path
        self._progress = progress
        self._forget_transaction()
        self._bytes_since_snapshot = 0
        try:
            if not caches.are_current_schema(self.db):
                with self.db:  # so that a kill leaves them as they were
                    self.build_caches("main", progress)
        except BaseException as error:
            self.close()
            raise unusable(path, error) if isinstance(error, DATABASE_ERRORS) else error from None

    def _forget_transaction(self) -> None:
        self._head: tuple[int, str] | None = None
        self._uncommitted: list[Record] = []
        self._waiting_records: list[Record] = []
        self._waiting_bets: list[BetSlip] = []
        self._waiting_requests: dict[tuple[str, str], int] = {}  # the record of each route and id
        self._unused_ids: set[str] = set()

    def append(self, event: Event) -> None:
        """Adds to the open transaction. Look-ups on this connection see it at once."""
        if not self.db.in_transaction:
            self.db.execute("BEGIN IMMEDIATE")
        seq, previous_hash = self._head or self.head()
        salt = secrets.token_hex(8) if getattr(event, "evidence", None) else msgspec.UNSET
        event = replace(event, seq=seq + 1, salt=salt)
        body = msgspec.json.encode(event)
        record = Record(event, body, chain(previous_hash, body))
        self._head = (seq + 1, record.hash)
        self._uncommitted.append(record)
        self._bytes_since_snapshot += len(body)
        if isinstance(event, BetsAccepted):
            self._unused_ids.difference_update(map(_ID, event.bets))
            self._waiting_records.append(record)
            self._waiting_bets += event.bets
            if event.request:
                self._waiting_requests[event.request["route"], event.request["id"]] = event.seq
            return
        if isinstance(event, BetBlocked):
            self._unused_ids.discard(event.bet)
        self._write_waiting_bets()
        insert(self.db, record)
        caches.derive(self.db, event)

    def _write_waiting_bets(self) -> None:
        """Bets that follow each other share their statements. Only two look-ups could miss them."""
        if records := self._waiting_records:
            bets, self._waiting_records, self._waiting_bets = self._waiting_bets, [], []
            insert(self.db, *records)
            caches.add_bets(self.db, records[0].event.round, bets)
        if requests := self._waiting_requests:
            self._waiting_requests = {}
            rows = [(*key, seq) for key, seq in requests.items()]
            self.db.executemany("INSERT INTO requests VALUES (?, ?, ?)", rows)

    def look_ahead(self, bet_ids: list[str]) -> None:
        """Finds out with one query what `known_bets` is about to be asked in many."""
        self._unused_ids = set()
        self._unused_ids = set(bet_ids).difference(self.known_bets(bet_ids))

    def known_bets(self, ids: list[str]) -> dict[str, KnownBet]:
        if self._unused_ids.issuperset(ids):
            return {}
        self._write_waiting_bets()
        return super().known_bets(ids)

    def answered(self, route: str, request_id: str) -> StoredReply | None:
        if (route, request_id) in self._waiting_requests:
            self._write_waiting_bets()
        return super().answered(route, request_id)

    @property
    def has_uncommitted(self) -> bool:
        return self.db.in_transaction

    def commit(self) -> list[Record]:
        """Returns the records once they are on disk."""
        self._write_waiting_bets()
        if self.db.in_transaction:
            self.db.execute("COMMIT")
        records, self._uncommitted = self._uncommitted, []
        return records

    def rollback(self) -> None:
        self._forget_transaction()
        rollback(self.db)

    def leave_checkpoints_to_others(self) -> None:
        """A checkpoint inside a commit would hold up a close or a result. See `Checkpointer`."""
        self.db.pragma("wal_autocheckpoint", LAST_RESORT_PAGES)

    def empty_log(self) -> None:
        """Closing does this too, but says nothing if the disk is full."""
        self.db.pragma("wal_checkpoint", "TRUNCATE")

    def snapshot_if_due(self, state: AnyState) -> None:
        """`state` must be that of the last record."""
        if self._bytes_since_snapshot < SNAPSHOT_EVERY_BYTES or not state.fits_a_snapshot:
            return
        self.db.execute("BEGIN IMMEDIATE")
        snapshot.save(self, state)
        self.db.execute("COMMIT")
        self._bytes_since_snapshot = 0

    def load_state(self) -> AnyState | None:
        """The state after the last record, from the snapshot and what follows it. None for a new journal."""
        seq, state = snapshot.load(self)
        self._bytes_since_snapshot, day = 0, ""
        for record in self.records_with_progress(seq, "Reading the table's state", self._progress):
            state = replay(self.game, state, record)
            self._bytes_since_snapshot += len(record.body)
            if day != daily_snapshots.day_of(state) and state.fits_a_snapshot:
                day = daily_snapshots.day_of(state)
                with suppress(apsw.Error):  # the disk may be failing, and a report only takes longer
                    daily_snapshots.keep(self.db, state, record.seq, record.hash)
        return state


def insert(db: apsw.Connection, *records: Record) -> None:
    # Each statement lets other threads take the interpreter, so there are few.
    for first in range(0, len(records), caches.ROWS_A_STATEMENT):
        some = records[first : first + caches.ROWS_A_STATEMENT]
        values: list[object] = []
        for record in some:
            event = record.event
            values += (event.seq, event.tag(), event.round, record.hash, record.body)
        db.execute("INSERT INTO events VALUES " + ",".join(["(?,?,?,?,CAST(? AS TEXT))"] * len(some)), values)


def replay(game: Game, state: AnyState | None, record: Record) -> AnyState:
    """Applies a stored record. The first one makes the state."""
    event = record.event
    if isinstance(event, JournalCreated) != (state is None):
        raise BadRecord(record.seq, "is out of place: a journal is created once, by its first record")
    try:
        state = game.new_state(event.rules) if isinstance(event, JournalCreated) else state
        assert state is not None
        state.apply(event)
    except REPLAY_ERRORS as error:
        raise BadRecord(record.seq, f"cannot be applied: {error}") from None
    return state
