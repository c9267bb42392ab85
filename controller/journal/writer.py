"""The one connection that writes the journal, and rebuilding the table's state from it."""

import secrets
from pathlib import Path

from pydantic_core import from_json, to_json

from controller.journal.derived import derive
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord, Record, chain
from controller.journal.schema import open_for_writing
from controller.table.events import Event
from controller.table.game_states import new_state
from controller.table.phases import OutOfPhase
from controller.table.state import TableState

SNAPSHOT_EVERY_BYTES = 100_000  # of records: about as much as a start ever replays, beside an open round

# What applying a record that makes no sense can raise.
NONSENSE = (OutOfPhase, LookupError, TypeError, ValueError, AttributeError)


class Journal(JournalReader):
    def __init__(self, path: Path) -> None:
        super().__init__(open_for_writing(path))
        self.path = path
        self._head: tuple[int, str] | None = None
        self._uncommitted: list[Record] = []
        self._bytes_since_snapshot = 0

    def append(self, event: Event) -> None:
        """Adds to the open transaction. Look-ups on this connection see it at once."""
        if not self.db.in_transaction:
            self.db.execute("BEGIN IMMEDIATE")
        seq, previous_hash = self._head or self.head()
        event = {"seq": seq + 1, **event}
        if "evidence" in event:
            event["salt"] = secrets.token_hex(8)  # or the hash would give a burnt card away to 52 guesses
        body = to_json(event)
        record = Record(seq + 1, event, chain(previous_hash, body))
        self.db.execute(
            "INSERT INTO events VALUES (?, ?, ?, ?, CAST(? AS TEXT))",
            (record.seq, event["type"], event["round"], record.hash, body),
        )
        derive(self.db, event)
        self._head = (record.seq, record.hash)
        self._uncommitted.append(record)
        self._bytes_since_snapshot += len(body)

    def commit(self) -> list[Record]:
        """Returns the records once they are on disk."""
        self.db.commit()
        records, self._uncommitted = self._uncommitted, []
        return records

    def rollback(self) -> None:
        self._head, self._uncommitted = None, []
        self.db.rollback()

    def close(self) -> None:
        self.db.close()

    def snapshot_if_due(self, state: TableState) -> None:
        """`state` must be that of the last record."""
        if self._bytes_since_snapshot < SNAPSHOT_EVERY_BYTES or not state.fits_a_snapshot:
            return
        seq, head_hash = self.head()
        body = to_json(state.snapshot())
        self.db.execute("BEGIN IMMEDIATE")
        self.db.execute("DELETE FROM snapshot")
        self.db.execute(
            "INSERT INTO snapshot VALUES (?, ?, CAST(? AS TEXT))", (seq, chain(head_hash, body), body)
        )
        self.db.commit()
        self._bytes_since_snapshot = 0
        # Left to itself, SQLite would do this in whichever commit filled the log, even a result's.
        self.db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def load_state(self) -> TableState | None:
        """The state after the last record, from the snapshot and what follows it. None for a new journal."""
        seq, state = self._from_snapshot()
        query = "SELECT coalesce(sum(length(body)), 0) FROM events WHERE seq > ?"
        self._bytes_since_snapshot = self.db.execute(query, (seq,)).fetchone()[0]
        for record in self.records_after(seq):
            state = replay(state, record)
        return state

    def _from_snapshot(self) -> tuple[int, TableState | None]:
        row = self.db.execute("SELECT seq, hash, CAST(state AS BLOB) FROM snapshot").fetchone()
        # A snapshot is only a short cut: one that does not belong to this chain is passed over.
        if row is None or chain(self.hash_at(row[0]) or "", row[2]) != row[1]:
            return 0, None
        snapshot = from_json(row[2])
        state = new_state(snapshot["rules"], snapshot["phase"])
        if snapshot.keys() != state.snapshot().keys():  # another release wrote it
            return 0, None
        state.restore(snapshot)
        return row[0], state


def replay(state: TableState | None, record: Record) -> TableState:
    """Applies a stored record. The first one makes the state."""
    try:
        state = state or new_state(record.event["rules"])
        state.apply(record.event)
    except NONSENSE as error:
        raise BadRecord(record.seq, f"cannot be applied: {error}") from None
    return state
