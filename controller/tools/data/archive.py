"""Moves old rounds from a journal into a sealed file, whether or not its table is running."""

import filecmp
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import apsw

from controller.adapters.nats.bookmark import BOOKMARK_SECONDS, Bookmark
from controller.adapters.nats.bookmark import FILE_NAME as BOOKMARK
from controller.adapters.nats.replica.files import ReplicaFiles
from controller.config.model import Config
from controller.core.money.corrections import stakes_held_before
from controller.journal import caches
from controller.journal.archive.catalogue import Archive
from controller.journal.archiving.sealing import ArchiveWriter
from controller.journal.archiving.trimming import JournalTrimmer
from controller.journal.lock import TableIsRunning, lock_journal, lock_state_dir
from controller.journal.reader import JournalReader, Progress, no_progress, reading
from controller.journal.records import JournalError
from controller.journal.schema import open_for_reading
from controller.journal.verify import verify_journal
from controller.journal.writer import Journal
from controller.tools.data.files import MEGABYTE, chown_like_state_dir
from drivers.errors import UserError
from drivers.safe_files import (
    fsync,
    move_into_place,
)

BOOKMARK_PATIENCE_SECONDS = BOOKMARK_SECONDS + 1


@dataclass(frozen=True)
class Archived:
    file: Path | None  # None if there was nothing more to archive
    first_round: int
    last_round: int
    remark: str | None  # why fewer rounds went than were asked for
    bytes_before: int  # of the journal
    bytes_after: int
    shrunk: bool  # False if the journal's free pages cannot be given back while the table runs


def archive_rounds(
    config: Config, before_round: int, folder: Path, progress: Progress = no_progress
) -> Archived:
    """Run again after any failure, it goes on from where it was."""
    path = config.journal_path
    open_for_reading(path).close()
    with lock_journal(config.table.state_dir):
        _bring_up_to_date(config, progress)
        bytes_before = _bytes_on_disk(path)
        with reading(path) as journal:
            previous = journal.archives.newest()
            first_staying, remark = _first_staying(journal, before_round, previous)
            last_seq = (journal.first_seq_of(first_staying) or 1) - 1
            last_hash = journal.hash_at(last_seq) or ""
        first, last, file = previous.last_round + 1, first_staying - 1, None
        if first > last:
            shrunk = _trim(config, None, progress)
        else:
            _check_sent(config, last_seq)
            file = folder / f"{config.table.id}-rounds-{first:07}-{last:07}-{last_hash[:8]}.jsonl.gz"
            with _sealed(config, previous, (last_seq, last_hash), file, progress) as sealed:
                shrunk = _trim(config, sealed, progress)
    return Archived(file, first, last, remark, bytes_before, _bytes_on_disk(path), shrunk)


def _first_staying(journal: JournalReader, asked: int, previous: Archive) -> tuple[int, str | None]:
    newest = journal.newest_round()
    if asked > newest + 1:
        raise UserError(f"--before-round {asked}: the table has only reached round {newest}.")
    first = max(min(asked, newest), previous.last_round + 1)
    remark = f"Round {newest} stays, because it is the newest." if asked > newest > 0 else None
    while first > previous.last_round + 1 and (
        held := stakes_held_before(journal, journal.rules_of(first), first)
    ):
        first = min(stake["round"] for stake in held)
        remark = f"Round {first} stays, because stakes from it were held over into a round that stays."
    return max(first, previous.last_round + 1), remark


def _check_sent(config: Config, last_seq: int) -> None:
    if config.nats is None:
        return
    state_dir, give_up_at = config.table.state_dir, time.monotonic() + BOOKMARK_PATIENCE_SECONDS
    bookmarks = {"NATS": state_dir / BOOKMARK}
    if config.nats.replica != "off":
        bookmarks["the replica"] = ReplicaFiles(state_dir).bookmark_path
    for who, path in bookmarks.items():
        while not _reaches(Bookmark.load(path), config.journal_path, last_seq):
            if time.monotonic() > give_up_at:
                raise UserError(
                    f"nothing was archived: {who} has not yet been sent all of those rounds, which end at "
                    f"record {last_seq}. Let the table run with the broker in reach until it has caught up."
                )
            time.sleep(0.2)


def _reaches(sent: Bookmark, path: Path, last_seq: int) -> bool:
    """True if the bookmark covers `last_seq`. One from before a restore may name a foreign record."""
    with reading(path) as journal:
        return sent.seq >= last_seq and journal.hash_at(sent.seq) == sent.hash


@contextmanager
def _sealed(
    config: Config, previous: Archive, last: tuple[int, str], file: Path, progress: Progress
) -> Iterator[ArchiveWriter]:
    """Verifies the journal, writes the archive file and reads it back, and then yields its writer."""
    folder, state_dir = file.parent, config.table.state_dir
    _make_folder(folder, state_dir)
    partial = folder / f".{config.table.id}.partial"  # always the same, so that kills leave only one
    keep_free = config.table.min_free_mb * MEGABYTE if folder.stat().st_dev == state_dir.stat().st_dev else 0

    def write(block: bytes) -> None:
        if keep_free and shutil.disk_usage(folder).free - len(block) < keep_free:
            raise UserError(
                f"nothing was archived: {folder} is on the table's own disk, and the file would leave less "
                "than table.min_free_mb. Free some, or use another disk."
            )
        with partial.open("ab") as out:
            out.write(block)

    with closing(ArchiveWriter(config.game, previous, last[0], file.name, write)) as sealer:
        try:
            partial.unlink(missing_ok=True)
            partial.touch(0o600, exist_ok=False)
            verify_journal(config.journal_path, dict([last]), progress=progress, passed=sealer.take)
            fsync(partial)
            for seq in sealer.read_back(partial):
                progress("Reading the file back", seq - previous.last_seq, last[0] - previous.last_seq)
            _give_name(partial, file, state_dir)
        except JournalError as error:
            raise JournalError(f"nothing was archived: {error}") from None
        except OSError as error:
            raise UserError(
                f"nothing was archived: {folder} cannot be written in: {error.strerror}."
            ) from None
        finally:
            with suppress(OSError):
                partial.unlink()
        yield sealer


def _make_folder(folder: Path, state_dir: Path) -> None:
    """Makes the folder but not its parents, since a missing parent may be a disk that is not mounted."""
    if not folder.is_dir():
        try:
            folder.mkdir(mode=0o750)
        except OSError as error:
            raise UserError(f"{folder}: is no folder, and cannot be made: {error.strerror}.") from None
        chown_like_state_dir(folder, state_dir)
        fsync(folder.parent)


def _give_name(partial: Path, file: Path, state_dir: Path) -> None:
    """A run that was cut short, or one before a restore, may have left the very same file."""
    if os.path.lexists(file) and not filecmp.cmp(partial, file, shallow=False):
        raise UserError(
            f"nothing was archived: {file} exists, and differs. Move it away, or use another folder."
        )
    with suppress(OSError):  # not every file system has owners and modes
        partial.chmod(0o400)
        chown_like_state_dir(partial, state_dir)
    move_into_place(partial, file)


def _trim(config: Config, sealed: ArchiveWriter | None, progress: Progress) -> bool:
    try:
        with (
            _keeping_stopped(config.table.state_dir) as stopped,
            closing(JournalTrimmer(config.journal_path, stopped, progress)) as trimmer,
        ):
            if sealed:
                trimmer.enter(sealed)
            trimmer.trim()
            return trimmer.shrink()
    except apsw.Error as error:
        raise JournalError(
            f"{config.journal_path}: archiving stopped part way: {error}. Nothing is lost. Keep any file "
            "that it wrote, mend the cause, and run the same command again."
        ) from None


def _bring_up_to_date(config: Config, progress: Progress) -> None:
    with reading(config.journal_path) as journal:
        if caches.are_current_schema(journal.db):
            return
    with lock_state_dir(config.table.state_dir):
        Journal(config.journal_path, progress).close()


@contextmanager
def _keeping_stopped(state_dir: Path) -> Iterator[bool]:
    """Yields whether the table is stopped. If it is, it cannot start meanwhile."""
    with ExitStack() as stack:
        try:
            stack.enter_context(lock_state_dir(state_dir))
            stopped = True
        except TableIsRunning:
            stopped = False
        yield stopped


def _bytes_on_disk(journal: Path) -> int:
    return sum(file.stat().st_size for file in (journal, Path(f"{journal}-wal")) if file.exists())
