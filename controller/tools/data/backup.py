"""Copies a journal while its table runs, and proves the copy good."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import apsw

from controller.config.model import Config
from controller.journal.reader import Progress, no_progress
from controller.journal.records import JournalError
from controller.journal.schema import check_integrity, copy_whole, open_for_reading, size_in_bytes
from controller.journal.verify import Verified, verify_journal
from controller.tools.data.files import MEGABYTE, new_file, stamp
from drivers.errors import UserError


def back_up(config: Config, destination: Path, progress: Progress = no_progress) -> tuple[Path, Verified]:
    """`destination` is a new file, or a folder to make one in."""
    path = destination / f"{config.table.id}-{stamp()}.db" if destination.is_dir() else destination
    with (
        closing(open_for_reading(config.journal_path)) as journal,
        new_file(path, config.journal_path) as copy,
    ):
        _check_room(config, journal, path.parent)
        try:
            return path, copy_verified(journal, copy, progress)
        except JournalError as error:
            raise JournalError(f"no backup was made of {config.journal_path}: {error}") from None


def copy_verified(source: apsw.Connection, copy: Path, progress: Progress = no_progress) -> Verified:
    progress("Copying", 0, 1)
    copy_whole(source, copy)
    with ThreadPoolExecutor(1) as pool:  # SQLite's check needs no interpreter, so it runs on another core
        integrity = pool.submit(check_integrity, copy)
        try:
            return verify_journal(copy, progress=progress)
        finally:
            integrity.result()  # damage to the file is the cause of whatever else was found


def _check_room(config: Config, journal: apsw.Connection, folder: Path) -> None:
    """A backup must not be what takes the table below its free-space floor."""
    needed = size_in_bytes(journal)
    if folder.stat().st_dev == config.table.state_dir.stat().st_dev:
        needed += config.table.min_free_mb * MEGABYTE
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise UserError(
            f"{folder}: has {free // MEGABYTE:,} MB free, and needs {needed // MEGABYTE + 1:,} MB "
            "for the backup and, on the table's own disk, table.min_free_mb. Free some, or use another disk."
        )
