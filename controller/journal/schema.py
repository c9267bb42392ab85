"""The table of records, and opening a journal of the right format."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from controller.core.game import Game
from controller.journal.database import DATABASE_ERRORS, connect, connect_read_only
from controller.journal.records import JournalError, game_named_in

FORMAT_VERSION = 1
ARCHIVED_FORMAT = 2  # a release that knows nothing of archives would take their ids again
APPLICATION_ID = 0x54424C53  # "TBLS"

# This is the journal. Every other table is a cache of it: see `caches.py`.
EVENTS = f"""
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, type TEXT NOT NULL, round INTEGER NOT NULL,
    hash TEXT NOT NULL, body TEXT NOT NULL
);
CREATE TRIGGER events_stay BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER events_last BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE INDEX rule_changes ON events (seq) WHERE type IN ('journal_created', 'configured');
CREATE INDEX corrections ON events (round) WHERE type = 'round_corrected';

PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def open_for_writing(path: Path) -> apsw.Connection:
    with explaining_errors(path):
        db = connect(path)
        is_new = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if is_new:
            db.pragma("auto_vacuum", "INCREMENTAL")  # so that archiving frees the disk during play
        else:
            _check_format(db, path)
        db.pragma("journal_mode", "WAL")
        db.pragma("synchronous", "FULL")  # anything less loses acknowledged commits in a power cut
        db.pragma("journal_size_limit", 64 * 2**20)
        if is_new:
            with db:
                db.execute(EVENTS)
    return db


def open_for_reading(path: Path) -> apsw.Connection:
    if not path.exists():
        raise JournalError(f"{path}: there is no journal yet. The table writes one when it first runs.")
    with explaining_errors(path):
        db = connect_read_only(path)
        _check_format(db, path)
    return db


def unusable(path: Path, error: Exception) -> JournalError:
    return JournalError(
        f"{path}: cannot be used: {error}. Check the disk's space and the folder's permissions; "
        "if the file is damaged, keep it and restore a backup."
    )


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except DATABASE_ERRORS as error:
        raise unusable(path, error) from None


def _check_format(db: apsw.Connection, path: Path) -> None:
    if db.pragma("application_id") != APPLICATION_ID:
        raise JournalError(f"{path}: is not a tableside journal. Point table.state_dir somewhere else.")
    version = db.pragma("user_version")
    if version not in (FORMAT_VERSION, ARCHIVED_FORMAT):
        raise JournalError(
            f"{path}: has format {version}, and this release reads up to format {ARCHIVED_FORMAT}. "
            "Upgrade tableside."
        )


def game_of(db: apsw.Connection) -> Game:
    query = "SELECT CAST(body AS BLOB) FROM events WHERE seq = 1"
    return game_named_in(db.execute(query).get or b"")


def size_in_bytes(db: apsw.Connection) -> int:
    return int(db.pragma("page_count") * db.pragma("page_size"))


def copy_whole(source: apsw.Connection, copy: Path) -> None:
    """Leaves a single file, which can be read from a disk that cannot be written."""
    try:
        with closing(connect(copy)) as db:
            with db.backup("main", source, "main") as backup:
                backup.step()  # all in one step, which sees one moment and holds up no writer
            db.pragma("journal_mode", "DELETE")
    except DATABASE_ERRORS as error:
        raise JournalError(f"it could not be copied: {error}") from None


def check_integrity(path: Path) -> None:
    """SQLite's own check, of every page and index."""
    try:
        with closing(connect_read_only(path)) as db:
            finding = db.pragma("integrity_check", 1)
    except DATABASE_ERRORS as error:
        finding = error
    if finding != "ok":
        raise JournalError(f"the file is damaged: {finding}")
