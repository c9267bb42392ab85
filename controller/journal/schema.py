"""The table of records, and opening a journal of the right format."""

import sqlite3
from contextlib import closing
from pathlib import Path

from controller.core.game import Game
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


def open_for_writing(path: Path) -> sqlite3.Connection:
    try:
        db = sqlite3.connect(path, isolation_level=None, cached_statements=512)
        is_new = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if is_new:
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that archiving frees the disk during play
        else:
            _check_format(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")  # anything less loses acknowledged commits in a power cut
        db.execute("PRAGMA journal_size_limit = 67108864")
        if is_new:
            db.executescript(f"BEGIN; {EVENTS} COMMIT;")
    except sqlite3.Error as error:
        raise unusable(path, error) from None
    return db


def open_for_reading(path: Path) -> sqlite3.Connection:
    if not path.exists():
        raise JournalError(f"{path}: there is no journal yet. The table writes one when it first runs.")
    try:
        uri = f"{path.absolute().as_uri()}?mode=ro"
        db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        _check_format(db, path)
    except sqlite3.Error as error:
        raise unusable(path, error) from None
    return db


def unusable(path: Path, error: sqlite3.Error) -> JournalError:
    return JournalError(
        f"{path}: cannot be used: {error}. Check the disk's space and the folder's permissions; "
        "if the file is damaged, keep it and restore a backup."
    )


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise JournalError(f"{path}: is not a tableside journal. Point table.state_dir somewhere else.")
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version not in (FORMAT_VERSION, ARCHIVED_FORMAT):
        raise JournalError(
            f"{path}: has format {version}, and this release reads up to format {ARCHIVED_FORMAT}. "
            "Upgrade tableside."
        )


def game_of(db: sqlite3.Connection) -> Game:
    query = "SELECT CAST(body AS BLOB) FROM events WHERE seq = 1"
    return game_named_in((db.execute(query).fetchone() or [b""])[0])


def size_in_bytes(db: sqlite3.Connection) -> int:
    return int(
        db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
    )


def copy_whole(source: sqlite3.Connection, copy: Path) -> None:
    """Leaves a single file, which can be read from a disk that cannot be written."""
    try:
        with closing(sqlite3.connect(copy, isolation_level=None)) as db:
            source.backup(db)  # in one step, which sees one moment and holds up no writer
            db.execute("PRAGMA journal_mode = DELETE")
            (finding,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        raise JournalError(f"it could not be copied: {error}") from None
    if finding != "ok":
        raise JournalError(f"the file is damaged: {finding}")
