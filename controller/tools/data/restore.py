"""Puts a backup in place of a stopped table's journal, and destroys nothing."""

import tempfile
import time
import uuid
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import apsw

from controller.config.model import Config
from controller.core.events import JournalRestored, timestamp
from controller.journal.lock import lock_journal, lock_state_dir
from controller.journal.reader import Progress, no_progress
from controller.journal.records import JournalError
from controller.journal.schema import APPLICATION_ID, open_for_reading
from controller.journal.verify import Verified
from controller.journal.writer import Journal
from controller.tools.data.backup import copy_verified
from controller.tools.data.files import chown_like_state_dir, stamp
from drivers.errors import UserError
from drivers.safe_files import (
    SQLITE_SIDE_FILES,
    fsync,
    scratch_file,
)

# Where the journal's name points while files are being moved. A table cannot start on it.
INTERRUPTED = "restore-was-interrupted/run-it-again"


@dataclass(frozen=True)
class Restored:
    backup: Verified
    journal_id: str
    kept_in: Path | None  # the folder that holds the journal which was replaced


def restore_backup(config: Config, backup: Path, progress: Progress = no_progress) -> Restored:
    state_dir = config.table.state_dir
    _check_kind(backup)
    with lock_state_dir(state_dir), lock_journal(state_dir), scratch_file(state_dir) as copy:
        chown_like_state_dir(state_dir / "lock", state_dir)
        try:
            with closing(open_for_reading(backup)) as source:
                verified = copy_verified(source, copy, progress)
            _check_table(config, verified)
            journal_id = _renew_id(copy, verified)
        except (JournalError, apsw.Error) as error:
            raise JournalError(f"{backup}: was not restored, and nothing has changed: {error}") from None
        copy.chmod(0o640)
        chown_like_state_dir(copy, state_dir)
        fsync(copy)
        kept_in = _set_aside(config.journal_path)
        copy.replace(config.journal_path)
        fsync(state_dir)
    return Restored(verified, journal_id, kept_in)


def _check_kind(backup: Path) -> None:
    with backup.open("rb") as file:
        header = file.read(72)
    # In a young journal that was kept aside, even the header's mark may still be in the log.
    marked = header[68:] == APPLICATION_ID.to_bytes(4) or Path(f"{backup}-wal").exists()
    if not (header.startswith(b"SQLite format 3\0") and marked):
        raise UserError(
            f"{backup}: is not a tableside backup. Name a file that `tableside backup` wrote, "
            "and unpack it first if it has been compressed."
        )


def _check_table(config: Config, verified: Verified) -> None:
    for key, value in verified.state.identity.items():
        if (configured := getattr(config.table, key)) != value:
            raise JournalError(f"it is another table's: its table.{key} is {value!r}, not {configured!r}.")


def _renew_id(copy: Path, verified: Verified) -> str:
    """Round and record numbers will now repeat, and the new id is how clients can tell."""
    journal_id = str(uuid.uuid4())
    with closing(Journal(copy)) as journal:
        state = verified.state
        journal.append(
            JournalRestored(
                round=state.round,
                at=timestamp(time.time()),
                journal_id=journal_id,
                previous_journal_id=state.journal_id,
            )
        )
        journal.commit()
        journal.empty_log()
    return journal_id


def _set_aside(journal: Path) -> Path | None:
    """At no moment could a table start with no journal, or with a journal parted from its log."""
    state_dir = journal.parent
    side_files = [path for suffix in SQLITE_SIDE_FILES if (path := Path(f"{journal}{suffix}")).exists()]
    if not (journal.exists() or side_files):
        return None
    folder = Path(tempfile.mkdtemp(dir=state_dir, prefix=f"replaced-{stamp()}-"))
    chown_like_state_dir(folder, state_dir)
    if journal.exists():
        (folder / journal.name).hardlink_to(journal)
    for path in side_files:
        (folder / path.name).hardlink_to(path)
    fsync(folder)
    fsync(state_dir)
    (folder / "marker").symlink_to(INTERRUPTED)
    (folder / "marker").replace(journal)
    fsync(state_dir)
    for path in side_files:
        path.unlink()
    fsync(state_dir)
    return folder
