"""Keeps a state folder's copy of the journal level with the replica."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from controller.adapters.nats.bookmark import Bookmark
from controller.adapters.nats.replica.files import ReplicaFiles
from controller.adapters.nats.replica.messages import Label, ReplicaError, rows_in
from controller.adapters.nats.replica.stream import ReplicaStream
from controller.config.model import Config
from controller.journal.copy import HistoryDiverged, JournalCopy
from controller.journal.reader import Progress
from controller.journal.records import BadRecord, JournalError
from controller.journal.schema import open_for_reading, unusable
from controller.tools.data.backup import copy_verified
from controller.tools.data.files import stamp
from drivers.errors import ConfigError
from drivers.safe_files import (
    SQLITE_SIDE_FILES,
    move_into_place,
    scratch_file,
)

log = logging.getLogger(__name__)

TASK = "Reading and verifying the replica"


class ReplicaFollower:
    def __init__(self, replica_files: ReplicaFiles, progress: Progress) -> None:
        self._replica_files, self._progress = replica_files, progress
        self.copy = JournalCopy(replica_files.copy_path, progress)
        self._bookmark = replica_files.bookmark()

    def close(self) -> None:
        self.copy.close()
        self._bookmark.save(self._replica_files.bookmark_path)

    async def catch_up(self, stream: ReplicaStream, places: range) -> Label:
        """Reads the replica up to the last of these places, and returns the label there."""
        end = await stream.end(places)
        if end is None:
            raise ReplicaError(f"{stream.name} is empty. A running table fills it again.")
        try:
            await self._read(stream, places, end)
        except HistoryDiverged:
            if end.begins not in places:
                raise
            self._begin_again()
            await self._read(stream, places, end)
        return end

    def is_whole(self, end: Label) -> bool:
        state = self.copy.state
        return (
            state is not None and state.journal_id == end.journal_id and self.copy.head()[0] >= end.whole_at
        )

    async def _read(self, stream: ReplicaStream, places: range, end: Label) -> None:
        unread, term = await self._unread(stream, range(max(places.start, end.begins), places.stop))
        async for messages in stream.read(unread, term):
            rows = [row for message in messages for row in rows_in(message.payload)]
            if rows and rows[0][0] > self.copy.head()[0] + 1:
                raise ReplicaError(
                    f"the replica's records before {rows[0][0]} have expired, and this folder has only "
                    f"{self.copy.head()[0]}. Give a later backup with --backup."
                )
            self.copy.extend(rows)
            for place, label, _ in messages:
                if label.kind != "takeover":
                    self._bookmark = Bookmark(seq=label.seq, hash=label.hash, stream_seq=place)
            self._progress(TASK, self._bookmark.seq, end.seq)
        if end.seq > self.copy.head()[0]:
            raise ReplicaError(
                f"the replica's record {end.seq} has expired. Give a later backup with --backup."
            )
        if end.seq and self.copy.hash_at(end.seq) != end.hash:
            raise HistoryDiverged(end.seq, "differs from the replica's")

    async def _unread(self, stream: ReplicaStream, places: range) -> tuple[range, int]:
        """The bookmark is believed only if the stream and the copy both bear it out."""
        place, seq, noted = self._bookmark.stream_seq, self._bookmark.seq, self._bookmark.hash
        if place in places and self.copy.hash_at(seq) == noted:
            ((_, label, _),) = await stream.messages(range(place, place + 1))
            if label.hash == noted:
                return range(place + 1, places.stop), label.term
        return places, 0

    def _begin_again(self) -> None:
        path = self._replica_files.copy_path
        self.copy.rollback()
        self.copy.empty_log()
        self.copy.close()
        kept = path.rename(path.with_name(f"replaced-{stamp()}-{path.name}"))
        log.warning(
            "The replica holds another history, as after a restore. The old copy is kept as %s.", kept
        )
        self.copy = JournalCopy(path, self._progress)


@contextmanager
def following(config: Config, backup: Path | None, progress: Progress) -> Iterator[ReplicaFollower]:
    """The caller holds the state folder."""
    replica_files = ReplicaFiles(config.table.state_dir)
    if backup:
        _begin_with(backup, replica_files.copy_path)
    try:
        with closing(ReplicaFollower(replica_files, progress)) as follower:
            yield follower
    except BadRecord as error:
        raise JournalError(f"the replica does not verify: {error}") from None
    except apsw.Error as error:
        raise unusable(replica_files.copy_path, error) from None


def check_no_journal(config: Config) -> None:
    state_dir = config.table.state_dir
    if any(state_dir.glob(f"{config.journal_path.name}*")) or ReplicaFiles(state_dir).taken_over:
        raise ConfigError(
            f"{state_dir}: holds a journal, and a spare needs a folder without one. "
            "Move the whole folder aside and keep it, or choose another table.state_dir."
        )


def _begin_with(backup: Path, path: Path) -> None:
    with scratch_file(path.parent) as partial:
        try:
            with closing(open_for_reading(backup)) as source:
                copy_verified(source, partial)
        except JournalError as error:
            raise JournalError(f"{backup}: cannot be begun with: {error}") from None
        for suffix in SQLITE_SIDE_FILES:
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        move_into_place(partial, path)
