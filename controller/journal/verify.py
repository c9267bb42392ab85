"""Reads a whole journal as an auditor would, trusting nothing in it but the first record's rules."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from pydantic_core import from_json, to_json

from controller.journal.audit import Auditor, Objection
from controller.journal.derived import derive
from controller.journal.reader import JournalReader, reading
from controller.journal.records import BadRecord, JournalError, Record, chain, encode
from controller.journal.schema import DERIVED_TABLES, SCHEMA
from controller.journal.writer import NONSENSE, replay
from controller.table.events import Refusal
from controller.table.state import TableState


@dataclass(frozen=True)
class Verified:
    records: int
    head: str
    state: TableState
    doubtful: list[int]  # rounds that an earlier reader judged, and today's would not


def verify_journal(path: Path, noted: dict[int, str] | None = None) -> Verified:
    """Raises BadRecord for the first bad record. `noted` holds hashes seen earlier, by record number."""
    noted = noted or {}
    # The empty name gives a temporary database on disk, so memory does not grow with the journal.
    with reading(path) as journal, closing(sqlite3.connect("", isolation_level=None)) as scratch:
        scratch.executescript(f"PRAGMA journal_mode = OFF; {SCHEMA} BEGIN;")
        auditor = Auditor(JournalReader(scratch))
        snapshot = journal.db.execute("SELECT seq, hash, CAST(state AS BLOB) FROM snapshot").fetchone()
        labels = journal.db.execute("SELECT seq, type, round FROM events ORDER BY seq")
        state: TableState | None = None
        for record, label in zip(journal.records_after(0), labels, strict=False):
            if noted.get(record.seq, record.hash) != record.hash:
                raise BadRecord(
                    record.seq, "differs from the head noted earlier: the chain has been rewritten"
                )
            state = _check(auditor, state, record, label, scratch)
            if snapshot and snapshot[0] == record.seq:
                _check_snapshot(state, record, snapshot[1], snapshot[2])
        count, head = journal.head()
        expected = max([1, *noted, snapshot[0] if snapshot else 0])
        if state is None or count < expected:
            raise BadRecord(
                count + 1, f"is missing: the journal once reached record {expected}, so its tail is cut"
            )
        _check_derived(journal.db, scratch)
        return Verified(count, head, state, auditor.doubtful)


def _check(
    auditor: Auditor, state: TableState | None, record: Record, label: object, scratch: sqlite3.Connection
) -> TableState:
    event = record.event
    try:
        if label != (record.seq, event["type"], event["round"]):
            raise Objection("is filed under another number, type or round than it holds")
        if state:
            auditor.examine(state, event)
        state = replay(state, record)
        derive(scratch, event)
        if event["type"] in ("journal_created", "configured"):
            row = (record.seq, event["type"], event["round"], record.hash, encode(event))
            scratch.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
    except (Objection, Refusal) as error:
        raise BadRecord(record.seq, f"({event['type']}, round {event['round']}) {error}") from None
    except sqlite3.IntegrityError:
        raise BadRecord(record.seq, "uses an id that an earlier record used") from None
    except NONSENSE as error:
        raise BadRecord(record.seq, f"is malformed: {error!r}") from None
    return state


def _check_snapshot(state: TableState, record: Record, stored_hash: str, body: bytes) -> None:
    stored, right = from_json(body), from_json(to_json(state.snapshot()))
    in_use = stored.keys() == right.keys()  # a start passes over another release's
    if chain(record.hash, body) != stored_hash or (in_use and stored != right):
        raise BadRecord(record.seq, "has a start-up snapshot that is not the state the records lead to")


def _check_derived(stored: sqlite3.Connection, rebuilt: sqlite3.Connection) -> None:
    for table in DERIVED_TABLES:
        keys = rebuilt.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
        query = f"SELECT * FROM {table} ORDER BY {', '.join(name for (name,) in keys)}"
        for found, right in zip_longest(stored.execute(query), rebuilt.execute(query)):
            if found != right:
                raise JournalError(
                    f"the {table} table has been changed, or the last records removed: "
                    f"it holds {found} where the records give {right}"
                )
