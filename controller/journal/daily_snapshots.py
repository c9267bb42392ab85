"""The table's accounts as they stood early in each UTC day, so that a report replays only its own days.

They are a cache. Unlike the snapshot they hold nothing of any game's, and so outlast an upgrade.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import apsw
import msgspec

from controller.core.round.state import AnyState
from controller.journal.records import BadRecord, Record, chain

SNAPSHOT_FIELDS = ("table_id", "round", "held", "croupier", "clock")

# Release 0.2.0 kept its own in the table `daybreaks`, by another rule for the clock. Those are not used.
_TABLE = """
CREATE TABLE IF NOT EXISTS daily_snapshots (
    seq INTEGER PRIMARY KEY, day TEXT NOT NULL UNIQUE,
    hash TEXT NOT NULL, seal TEXT NOT NULL, state TEXT NOT NULL
)
"""


class DailySnapshot(NamedTuple):
    seq: int
    hash: str  # of that record
    state: dict[str, Any]  # after it, as in a snapshot


def account_fields(state: AnyState) -> dict[str, Any]:
    snapshot = state.snapshot()
    return {name: snapshot[name] for name in (*SNAPSHOT_FIELDS, "phase", "rules", "ledger")}


def day_of(state: AnyState) -> str:
    return state.clock["latest"][:10]


def keep(db: apsw.Connection, state: AnyState, seq: int, record_hash: str) -> None:
    """Stores the day's snapshot, unless there is one. `state` is the state after record `seq`."""
    db.execute(_TABLE)
    day = day_of(state)
    if not db.execute("SELECT 1 FROM daily_snapshots WHERE day = ?", (day,)).fetchone():
        body = msgspec.json.encode(account_fields(state))
        db.execute(
            "INSERT OR REPLACE INTO daily_snapshots VALUES (?, ?, ?, ?, CAST(? AS TEXT))",
            (seq, day, record_hash, chain(record_hash, body), body),
        )


def backwards(db: apsw.Connection, last_day: str = "9999") -> Iterator[DailySnapshot]:
    """Newest first, up to that UTC day. A damaged one is passed over."""
    query = "SELECT hash, seal, CAST(state AS BLOB) FROM daily_snapshots WHERE seq = ?"
    for seq in reversed(numbers(db, last_day)):
        record_hash, seal, body = db.execute(query, (seq,)).get
        if chain(record_hash, body) == seal:
            yield DailySnapshot(seq, record_hash, msgspec.json.decode(body))


def numbers(db: apsw.Connection, last_day: str = "9999") -> list[int]:
    """The numbers of the records that have a daily snapshot."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'daily_snapshots'").fetchone():
        return []
    return [
        seq
        for (seq,) in db.execute("SELECT seq FROM daily_snapshots WHERE day <= ? ORDER BY seq", (last_day,))
    ]


def check(db: apsw.Connection, record: Record, state: AnyState) -> None:
    """Checks the daily snapshot at this record against `state`, which the records lead to."""
    query = "SELECT hash, seal, CAST(state AS BLOB) FROM daily_snapshots WHERE seq = ?"
    record_hash, seal, body = db.execute(query, (record.seq,)).get
    if (record_hash, seal) != (record.hash, chain(record.hash, body)):
        return  # no report uses it
    if msgspec.json.decode(body) != msgspec.json.decode(msgspec.json.encode(account_fields(state))):
        raise BadRecord(record.seq, "has opening balances for reports that the records do not lead to")
