"""What the timers add to a backup and a verification: old backups go, and the table learns how each went."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from controller.config.model import Config
from controller.journal.reader import reading
from controller.journal.records import JournalError
from controller.journal.verify import Verified
from controller.runtime.status_files import LAST_BACKUP, LAST_VERIFIED, VERIFY_FAILED, StatusFiles
from drivers.safe_files import (
    SCRATCH_FILES,
)

ABANDONED_SECONDS = 24 * 3600


class _End(NamedTuple):
    """How far a backup goes. Record numbers repeat after a restore, so the last restore sorts first."""

    restored_at: int
    seq: int
    journal_id: str


def note_backup(config: Config, path: Path) -> None:
    with suppress(OSError):  # an account may read the journal and have no right to write beside it
        StatusFiles(config.table.state_dir).write(LAST_BACKUP, path=str(path.absolute()))


def delete_old_backups(config: Config, newest: Path, keep: int) -> list[Path]:
    """Deletes only files that this table named. Their records give their age, as the clock may be wrong."""
    own_name = re.compile(rf"{re.escape(config.table.id)}-\d{{8}}T\d{{6}}Z\.db")
    others = [path for path in newest.parent.iterdir() if own_name.fullmatch(path.name) and path != newest]
    ends = {path: _end_of(path) for path in others}
    present = _end_of(newest).journal_id
    others.sort(key=lambda path: (ends[path].journal_id == present, ends[path], path), reverse=True)
    old = others[keep - 1 :]
    for path in old:
        path.unlink()
    for path in newest.parent.glob(SCRATCH_FILES):  # a power cut leaves one, as large as a backup
        with suppress(OSError):  # another table's may be finished meanwhile
            if abs(time.time() - path.stat().st_mtime) > ABANDONED_SECONDS:
                path.unlink()
    return old


def _end_of(backup: Path) -> _End:
    with suppress(JournalError), reading(backup) as journal:
        for generation in journal.restore_generations():
            return _End(generation.first, journal.head()[0], generation.journal_id)
    return _End(0, 0, "")  # a file that cannot be read is the first to go


def head_of_last_night(config: Config) -> dict[int, str]:
    """The head that was last verified, unless it has been archived or the journal restored since."""
    status_file = StatusFiles(config.table.state_dir).read(LAST_VERIFIED)
    if status_file is None:
        return {}
    with reading(config.journal_path) as journal:
        generation, archived = next(journal.restore_generations(), None), journal.archives.newest()
    if (
        generation is None
        or generation.journal_id != status_file.fields["journal_id"]
        or status_file.fields["seq"] <= archived.last_seq
    ):
        return {}
    return {status_file.fields["seq"]: status_file.fields["hash"]}


@contextmanager
def noting_failure(config: Config) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        with suppress(OSError):
            StatusFiles(config.table.state_dir).write(VERIFY_FAILED, problem=str(error))
        raise


def note_verified(config: Config, verified: Verified) -> None:
    status_files = StatusFiles(config.table.state_dir)
    status_files.write(
        LAST_VERIFIED, journal_id=verified.state.journal_id, seq=verified.records, hash=verified.head
    )
    status_files.remove(VERIFY_FAILED)
