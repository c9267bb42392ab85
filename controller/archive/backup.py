"""Copies a journal while its table runs, and proves the copy good."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from controller.archive.files import new_file, stamp
from controller.config.model import Config
from controller.journal.records import JournalError
from controller.journal.schema import open_for_reading
from controller.journal.verify import Verified, verify_journal
from drivers.errors import UserError

MEGABYTE = 2**20


def back_up(config: Config, destination: Path) -> tuple[Path, Verified]:
    """`destination` is a new file, or a folder to make one in."""
    path = destination / f"{config.table.id}-{stamp()}.db" if destination.is_dir() else destination
    with (
        closing(open_for_reading(config.journal_path)) as journal,
        new_file(path, config.journal_path) as copy,
    ):
        _check_room(config, journal, path.parent)
        try:
            return path, copy_verified(journal, copy)
        except JournalError as error:
            raise JournalError(f"no backup was made of {config.journal_path}: {error}") from None


def copy_verified(source: sqlite3.Connection, copy: Path) -> Verified:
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
    return verify_journal(copy)


def _check_room(config: Config, journal: sqlite3.Connection, folder: Path) -> None:
    """A backup must not be what takes the table below its free-space floor."""
    (needed,) = journal.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    if folder.stat().st_dev == config.table.state_dir.stat().st_dev:
        needed += config.table.min_free_mb * MEGABYTE
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise UserError(
            f"{folder}: has {free // MEGABYTE:,} MB free, and needs {needed // MEGABYTE + 1:,} MB "
            "for the backup and, on the table's own disk, table.min_free_mb. Free some, or use another disk."
        )
