"""Reads a whole journal as an auditor would, trusting nothing in it but the first record's rules."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from controller.core.audit import Objection, audit_money
from controller.core.events import Configured, JournalCreated
from controller.core.game import Game
from controller.core.refusal import Refusal
from controller.core.state import AnyState
from controller.journal import caches, snapshot
from controller.journal.reader import JournalReader, reading
from controller.journal.records import BadRecord, JournalError, Record
from controller.journal.schema import EVENTS
from controller.journal.writer import NONSENSE, insert, replay


@dataclass(frozen=True)
class Verified:
    records: int
    head: str
    state: AnyState
    doubtful: list[int]  # rounds that an earlier reader judged, and today's would not


def verify_journal(path: Path, noted: dict[int, str] | None = None) -> Verified:
    """Raises BadRecord for the first bad record. `noted` holds hashes seen earlier, by record number."""
    noted = noted or {}
    # The empty name gives a temporary database on disk, so memory does not grow with the journal.
    with reading(path) as journal, closing(sqlite3.connect("", isolation_level=None)) as scratch:
        scratch.executescript(f"PRAGMA journal_mode = OFF; {EVENTS} BEGIN;")
        caches.create_empty(scratch)
        audit = _Audit(JournalReader(scratch))
        caches_in_use = caches.have_our_shape(journal.db)  # a start throws any others away
        snapshot_seq = snapshot.stored(journal)[0] if caches_in_use else 0
        labels = journal.db.execute("SELECT seq, type, round FROM events ORDER BY seq")
        for record, label in zip(journal.records_after(0), labels, strict=False):
            if noted.get(record.seq, record.hash) != record.hash:
                raise BadRecord(
                    record.seq, "differs from the head noted earlier: the chain has been rewritten"
                )
            state = audit.take(journal.game, record, label)
            if record.seq == snapshot_seq:
                snapshot.check(journal, record, state)
        count, head = journal.head()
        expected = max([1, *noted, snapshot_seq])
        if audit.state is None or count < expected:
            raise BadRecord(
                count + 1, f"is missing: the journal once reached record {expected}, so its tail is cut"
            )
        if caches_in_use:
            _compare_look_ups(journal.db, scratch)
        return Verified(count, head, audit.state, audit.doubtful)


class _Audit:
    """Judges each record from the state before it, with look-up tables of its own."""

    def __init__(self, history: JournalReader) -> None:
        self._history = history
        self.state: AnyState | None = None
        self.doubtful: list[int] = []

    def take(self, game: Game, record: Record, label: object) -> AnyState:
        event = record.event
        try:
            if label != (event.seq, event.tag(), event.round):
                raise Objection("is filed under another number, type or round than it holds")
            if self.state:
                audit_money(self.state, event, self._history)
                game.audit(self.state, event)
                self.doubtful += [event.round] if game.is_doubtful(self.state, event) else []
            self.state = replay(game, self.state, record)
            caches.derive(self._history.db, event)
            if isinstance(event, JournalCreated | Configured):
                insert(self._history.db, record)
        except (Objection, Refusal) as error:
            raise BadRecord(record.seq, f"({event.tag()}, round {event.round}) {error}") from None
        except sqlite3.IntegrityError:
            raise BadRecord(record.seq, "uses an id that an earlier record used") from None
        except NONSENSE as error:
            raise BadRecord(record.seq, f"is malformed: {error!r}") from None
        return self.state


def _compare_look_ups(stored: sqlite3.Connection, rebuilt: sqlite3.Connection) -> None:
    for table in caches.LOOK_UPS:
        keys = rebuilt.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
        query = f"SELECT * FROM {table} ORDER BY {', '.join(name for (name,) in keys)}"
        for found, right in zip_longest(stored.execute(query), rebuilt.execute(query)):
            if found != right:
                raise JournalError(
                    f"the {table} table has been changed, or the last records removed: "
                    f"it holds {found} where the records give {right}"
                )
