"""The journal's tables, and opening a journal of the right format."""

import sqlite3
from pathlib import Path

from controller.journal.records import JournalError

FORMAT_VERSION = 1
APPLICATION_ID = 0x54424C53  # "TBLS"

# `events` is the record. The rest is derived from it, in the same transaction, so that look-ups are quick.
SCHEMA = f"""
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

CREATE TABLE rounds (
    round INTEGER PRIMARY KEY, status TEXT NOT NULL, result TEXT, opened_at TEXT NOT NULL, croupier TEXT,
    closed_after INTEGER NOT NULL DEFAULT 0, corrected INTEGER NOT NULL DEFAULT 0,
    first_seq INTEGER NOT NULL, last_seq INTEGER, first_bet INTEGER NOT NULL, last_bet INTEGER
);
CREATE TABLE bets (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, round INTEGER NOT NULL, player TEXT,
    wager TEXT NOT NULL, stake INTEGER NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE choices (
    round INTEGER, player TEXT, position TEXT, choice TEXT NOT NULL, amount INTEGER NOT NULL,
    PRIMARY KEY (round, player, position)
) WITHOUT ROWID;
CREATE TABLE round_players (round INTEGER, player TEXT, PRIMARY KEY (round, player)) WITHOUT ROWID;
CREATE TABLE requests (route TEXT, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (route, id)) WITHOUT ROWID;
CREATE TABLE tokens (
    sha256 TEXT PRIMARY KEY, player TEXT NOT NULL, expires_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX players_tokens ON tokens (player);
CREATE TABLE snapshot (seq INTEGER PRIMARY KEY, hash TEXT NOT NULL, state TEXT NOT NULL);

PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""

DERIVED_TABLES = ("rounds", "bets", "choices", "round_players", "requests", "tokens")


def open_for_writing(path: Path) -> sqlite3.Connection:
    try:
        db = sqlite3.connect(path, isolation_level=None)
        is_new = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not is_new:
            _check_format(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")  # anything less loses acknowledged commits in a power cut
        db.execute("PRAGMA journal_size_limit = 67108864")
        if is_new:
            db.executescript(f"BEGIN; {SCHEMA} COMMIT;")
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
    if version != FORMAT_VERSION:
        raise JournalError(
            f"{path}: has format {version}, and this release reads format {FORMAT_VERSION}. "
            "Upgrade tableside."
        )
