"""What the timers add to a backup and a verification: old backups go, and the table learns how each went."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from controller.config.model import Config
from controller.journal.reader import reading
from controller.journal.verify import Verified
from controller.runtime.notes import LAST_BACKUP, LAST_VERIFIED, VERIFY_FAILED, Notes
from controller.tools.data.files import SCRATCH_FILES

ABANDONED_SECONDS = 24 * 3600


def note_backup(config: Config, path: Path) -> None:
    with suppress(OSError):  # an account may read the journal and have no right to write beside it
        Notes(config.table.state_dir).leave(LAST_BACKUP, path=str(path.absolute()))


def delete_old_backups(config: Config, newest: Path, keep: int) -> list[Path]:
    """Only those that this table named itself. `newest` stays even if the clock has gone back."""
    own_name = re.compile(rf"{re.escape(config.table.id)}-\d{{8}}T\d{{6}}Z\.db")
    others = [path for path in newest.parent.iterdir() if own_name.fullmatch(path.name) and path != newest]
    old = sorted(others, reverse=True)[keep - 1 :]
    for path in old:
        path.unlink()
    for path in newest.parent.glob(SCRATCH_FILES):  # a power cut leaves one, as large as a backup
        with suppress(OSError):  # another table's may be finished meanwhile
            if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                path.unlink()
    return old


def head_of_last_night(config: Config) -> dict[int, str]:
    """Unless its record has been archived since, or the journal restored."""
    note = Notes(config.table.state_dir).read(LAST_VERIFIED)
    if note is None:
        return {}
    with reading(config.journal_path) as journal:
        era, archived = next(journal.eras_backwards(), None), journal.archives.newest()
    if era is None or era.journal_id != note.says["journal_id"] or note.says["seq"] <= archived.last_seq:
        return {}
    return {note.says["seq"]: note.says["hash"]}


@contextmanager
def noting_failure(config: Config) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        with suppress(OSError):
            Notes(config.table.state_dir).leave(VERIFY_FAILED, problem=str(error))
        raise


def note_verified(config: Config, verified: Verified) -> None:
    notes = Notes(config.table.state_dir)
    notes.leave(LAST_VERIFIED, journal_id=verified.state.journal_id, seq=verified.records, hash=verified.head)
    notes.remove(VERIFY_FAILED)
