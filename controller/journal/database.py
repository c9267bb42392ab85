"""Opens SQLite databases, for the journal and for the bridge's records.

APSW brings its own SQLite. The system's may be 3.51.2 or older, which can corrupt a database when one
connection checkpoints while another commits.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

import apsw

from controller.journal.records import JournalError

BUSY_SECONDS = 5  # how long a statement waits for another connection's lock
DATABASE_ERRORS = (apsw.Error, UnicodeDecodeError)  # APSW raises the second for damaged text


def connect(path: Path, busy_seconds: int = BUSY_SECONDS) -> apsw.Connection:
    """Creates the file if need be. `with db:` is a transaction that takes the write lock at once."""
    db = apsw.Connection(str(path), statementcachesize=512)
    db.set_busy_timeout(busy_seconds * 1000)
    db.transaction_mode = "IMMEDIATE"
    return db


def connect_read_only(path: Path) -> apsw.Connection:
    """Also works on a disk that is read-only or full, where SQLite cannot make its -wal and -shm files."""
    db = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    db.set_busy_timeout(BUSY_SECONDS * 1000)
    try:
        db.pragma("schema_version")  # the first read opens those files
    except apsw.Error as error:
        path = Path(db.filename)
        db.close()
        code = getattr(error, "extendedresult", None)
        refused = code in (apsw.SQLITE_CANTOPEN, apsw.SQLITE_READONLY_DIRECTORY)
        if not (code == apsw.SQLITE_IOERR_SHMSIZE or (refused and not os.access(path.parent, os.W_OK))):
            raise
        db = _UnlockedReader(path)
    if not _has_temporary_folder():
        db.pragma("temp_store", "MEMORY")
    return db


class _UnlockedReader(apsw.Connection):
    """Reads a database that no writer has open. With no lock to keep one out, `close` checks for changes."""

    def __init__(self, path: Path) -> None:
        self._path, self._modified = path, path.stat().st_mtime_ns
        # `immutable` would ignore the commits in a log that an unclean stop left. Exclusive mode reads them.
        options = "vfs=unix-none" if Path(f"{path}-wal").exists() else "immutable=1"
        super().__init__(f"{path.as_uri()}?{options}", apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
        self.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        self.pragma("locking_mode", "EXCLUSIVE")

    def close(self, force: bool = False) -> None:
        super().close(force)
        if self._path.stat().st_mtime_ns != self._modified:
            raise JournalError(f"{self._path}: changed while it was read. Discard the output, and try again.")


def temporary_database() -> apsw.Connection:
    """A database that is deleted when it is closed. It spills to disk if it can, to save memory."""
    db = apsw.Connection("" if _has_temporary_folder() else ":memory:")
    db.pragma("journal_mode", "OFF")
    return db


def _has_temporary_folder() -> bool:
    """On a computer with one disk, /tmp turns read-only together with the journal."""
    try:
        return bool(tempfile.gettempdir())
    except FileNotFoundError:
        return False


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
