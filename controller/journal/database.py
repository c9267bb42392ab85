"""Opens SQLite databases, for the journal and for the bridge's records.

APSW brings its own SQLite. The system's may be 3.51.2 or older, which can corrupt a database when one
connection checkpoints while another commits.
"""

from pathlib import Path
from typing import Any

import apsw

BUSY_SECONDS = 5  # how long a statement waits for another connection's lock


def connect(path: Path, busy_seconds: int = BUSY_SECONDS) -> apsw.Connection:
    """Creates the file if need be. `with db:` is a transaction that takes the write lock at once."""
    db = apsw.Connection(str(path), statementcachesize=512)
    db.set_busy_timeout(busy_seconds * 1000)
    db.transaction_mode = "IMMEDIATE"
    return db


def connect_read_only(path: Path) -> apsw.Connection:
    db = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    db.set_busy_timeout(BUSY_SECONDS * 1000)
    return db


def temporary_database() -> apsw.Connection:
    """A database that is deleted when it is closed. It spills to disk, so memory does not grow with it."""
    db = apsw.Connection("")
    db.pragma("journal_mode", "OFF")
    return db


def named_rows(db: apsw.Connection, query: str, *values: Any) -> list[dict[str, Any]]:
    """A query's rows, each keyed by the names of its columns."""
    cursor = db.execute(query, values)
    return [
        {name: value for (name, _), value in zip(cursor.get_description(), row, strict=True)}
        for row in cursor
    ]


def rollback(db: apsw.Connection) -> None:
    """After some errors, such as a full disk, SQLite has already rolled back."""
    if db.in_transaction:
        db.execute("ROLLBACK")
