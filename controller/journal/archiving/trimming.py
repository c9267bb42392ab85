"""Lists a sealed file in the journal, and then deletes what the file holds.

This is the only writer beside the table. It adds no record, and each of its transactions is a short one
that leaves the journal sound, so the table plays on and a kill loses nothing.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from controller.journal import caches
from controller.journal.archive.catalogue import STAYING, TABLES, Archive, Archives
from controller.journal.archiving.sealing import ArchiveWriter
from controller.journal.reader import Progress
from controller.journal.schema import ARCHIVED_FORMAT, open_for_writing

STEP_SECONDS = 0.005  # what a running table should have to wait, at most, for each of our transactions
REST_FACTOR = 2  # and then it has the journal for this many times as long
STEP_SECONDS_ALONE = 0.25
LEAST_ROWS_A_STEP, MOST_ROWS_A_STEP = 50, 20_000
_INCREMENTAL = 2  # PRAGMA auto_vacuum

_BECOME_ARCHIVED = f"""
BEGIN IMMEDIATE;
{TABLES}
DROP TRIGGER events_last;
CREATE TRIGGER events_last BEFORE DELETE ON events
    WHEN old.seq >= (SELECT coalesce(max(last_seq), 0) FROM archives) OR old.type IN {STAYING}
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER blocks_last BEFORE DELETE ON archived_blocks
    WHEN old.last_seq <= (SELECT max(last_seq) FROM archives)
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
PRAGMA user_version = {ARCHIVED_FORMAT};
COMMIT;
"""


class JournalTrimmer:
    def __init__(self, path: Path, alone: bool, progress: Progress) -> None:
        """`alone` says that no table is running, or can start."""
        self._db = open_for_writing(path)
        self._db.pragma("secure_delete", "OFF")  # or every page that is freed would be written again
        self._db.pragma("synchronous", "NORMAL")  # a step that a power cut undoes is simply done again
        self._archives = Archives(self._db, ())
        self._alone, self._progress = alone, progress
        self._step_size = LEAST_ROWS_A_STEP

    def close(self) -> None:
        self._db.close()

    def enter(self, sealed: ArchiveWriter) -> None:
        """The file must be safely on disk. Only the last commit here changes what any reader sees."""
        db, archive = self._db, sealed.archive
        if db.pragma("user_version") != ARCHIVED_FORMAT:
            db.execute(_BECOME_ARCHIVED)
        before = self._archives.newest()
        self._delete("archived_blocks", ["last_seq"], "last_seq > :last_seq", before)
        for row in sealed.rows():
            with self._step():
                db.execute(f"INSERT INTO archived_blocks VALUES ({', '.join('?' * len(row))})", row)
        # The plus makes SQLite walk the ids in their order, in which they are also the quickest to insert.
        self._keep("bets", ["id"], "round", "+n <= :last_bet AND id != ''", archive)
        self._keep("requests", ["route", "id"], "seq", "seq <= :last_seq", archive)
        seal = self._archives.seal_up_to(archive)
        with self._step():
            db.execute(
                f"INSERT INTO archives VALUES ({'?, ' * len(archive)}?, CAST(? AS TEXT))",
                (*archive, seal, sealed.state),
            )
            caches.number_bets_after(db, archive.last_bet)

    def trim(self) -> None:
        """Deletes the archived records from the journal, including any that an earlier run left."""
        newest = self._archives.newest()
        # The last archived record stays, for the next one's hash to follow from.
        self._delete("events", ["seq"], f"seq < :last_seq AND type NOT IN {STAYING}", newest)
        but_the_marker = newest._replace(last_bet=newest.last_bet - 1)  # see `number_bets_after`
        for table, archived in caches.ARCHIVED_ROWS.items():
            self._delete(table, caches.keys_of(self._db, table), archived, but_the_marker)

    def shrink(self) -> bool:
        """Gives free pages back to the disk. False if that has to wait until the table is stopped."""
        db = self._db
        if db.pragma("auto_vacuum") != _INCREMENTAL:  # as release 0.1.0 made it
            if not self._alone:
                return False
            self._progress("Rewriting the journal", 0, 1)
            db.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM;")
        self._step_size, total = LEAST_ROWS_A_STEP, self._free_pages()
        while free := self._free_pages():
            self._progress("Freeing the disk", total - free, total)
            with self._timed():
                db.execute(f"PRAGMA incremental_vacuum({self._step_size})").fetchall()  # a page a row
        db.pragma("wal_checkpoint", "PASSIVE")
        db.set_busy_timeout(0)  # the next one would keep the table out while it waited
        db.pragma("wal_checkpoint", "TRUNCATE")
        return True

    def _free_pages(self) -> int:
        return int(self._db.pragma("freelist_count"))

    def _keep(self, table: str, keys: list[str], place: str, where: str, archive: Archive) -> None:
        insert = f"INSERT OR IGNORE INTO archived_{table} VALUES ({'?, ' * len(keys)}?)"
        self._for_rows(f"Keeping the ids of {table}", table, keys, [place], where, archive, insert)

    def _delete(self, table: str, keys: list[str], where: str, archive: Archive) -> None:
        delete = f"DELETE FROM {table} WHERE {' AND '.join(f'{key} = ?' for key in keys)}"
        self._for_rows(f"Deleting from {table}", table, keys, [], where, archive, delete)

    def _for_rows(
        self, task: str, table: str, keys: list[str], more: list[str], where: str, archive: Archive, do: str
    ) -> None:
        """Rows are found a page at a time, outside the transaction that then does something for each."""
        db, key, bounds = self._db, ", ".join(keys), archive._asdict()
        total = db.execute(f"SELECT count(*) FROM {table} WHERE {where}", bounds).get
        after = {f"after_{name}": -1 for name in keys}  # in SQLite any text comes after any number
        query = (
            f"SELECT {', '.join([*keys, *more])} FROM {table} WHERE {where}"
            f" AND ({key}) > (:{', :'.join(after)}) ORDER BY {key} LIMIT :most"
        )
        self._step_size, done = LEAST_ROWS_A_STEP, 0
        while rows := list(db.execute(query, {**bounds, **after, "most": self._step_size})):
            with self._step():
                db.executemany(do, rows)
            after, done = dict(zip(after, rows[-1], strict=False)), done + len(rows)
            self._progress(task, done, total)

    @contextmanager
    def _step(self) -> Iterator[None]:
        with self._timed(), self._db:
            yield

    @contextmanager
    def _timed(self) -> Iterator[None]:
        """Fits the next step's size to the time that this one took, and lets the table have its turn."""
        started = time.perf_counter()
        yield
        took = time.perf_counter() - started
        if took < (STEP_SECONDS_ALONE if self._alone else STEP_SECONDS):
            self._step_size = min(MOST_ROWS_A_STEP, self._step_size * 3 // 2)
        else:
            self._step_size = max(LEAST_ROWS_A_STEP, self._step_size // 2)
        if not self._alone:
            time.sleep(min(took, 0.1) * REST_FACTOR)
