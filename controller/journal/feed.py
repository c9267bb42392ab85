"""The one way to follow a journal. Recent records come from memory, and older ones from the disk."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import islice
from pathlib import Path

from controller.core.events import Event
from controller.journal.archive.catalogue import Archives
from controller.journal.reader import JournalReader, reading
from controller.journal.records import Record
from controller.journal.schema import open_for_reading

RECENT_BYTES = 2_000_000  # of records, which take about five times as much memory
RECORDS_A_READ = 64


class Feed:
    """Any thread may use it."""

    def __init__(self, path: Path, head: int, archive_dirs: Sequence[Path] = ()) -> None:
        self.path = path
        self.archive_dirs = archive_dirs
        self.head = head  # the last record that is on disk and may be published
        self._recent: deque[Record] = deque()
        self._recent_bytes = 0
        self._lock = threading.Lock()

    def publish(self, records: list[Record]) -> None:
        with self._lock:
            while self._recent_bytes > RECENT_BYTES:
                self._recent_bytes -= len(self._recent.popleft().body)
            self._recent.extend(records)
            self._recent_bytes += sum(len(record.body) for record in records)
            self.head = records[-1].seq

    def recent(self, after: int, until: int) -> list[Record] | None:
        """None if they are no longer in memory."""
        with self._lock:
            if self.head - after > len(self._recent):
                return None
            return list(islice(reversed(self._recent), self.head - until, self.head - after))[::-1]

    def reading(self) -> AbstractContextManager[JournalReader]:
        return reading(self.path, self.archive_dirs)

    def check_at_hand(self, after: int) -> None:
        """Raises ArchiveNeeded unless all the records after that one can be read. It is quick."""
        for archive in self._archives.all():
            if archive.last_seq > after:
                self._archives.path_of(archive.name)

    @cached_property
    def _archives(self) -> Archives:
        return Archives(open_for_reading(self.path), self.archive_dirs)

    def follow(self, after: int, only: tuple[type[Event], ...] = ()) -> "JournalCursor":
        """A cursor after that record. With `only`, archived records come in outline and need no file."""
        return JournalCursor(self, after, only)


class JournalCursor:
    """A follower's place in the journal. It is no more than that, so a slow follower holds up nobody."""

    def __init__(self, feed: Feed, after: int, only: tuple[type[Event], ...]) -> None:
        self.seq = after
        self._feed = feed
        self._only = only

    @property
    def lag(self) -> int:
        return max(0, self._feed.head - self.seq)

    def read_recent(self, most: int = RECORDS_A_READ) -> list[Record] | None:
        """Reads from memory only. Returns None if the records would have to come from the disk."""
        until = self.seq + min(self.lag, most)
        records = self._feed.recent(self.seq, until) if until > self.seq else []
        if records is None:
            return None
        self.seq = until
        return (
            [record for record in records if isinstance(record.event, self._only)] if self._only else records
        )

    def read(self, most: int = RECORDS_A_READ) -> list[Record]:
        """Moves on by at most so many records, and returns those of the kinds that are followed."""
        records = self.read_recent(most)
        if records is None:
            until = self.seq + min(self.lag, most)
            with self._feed.reading() as journal:
                if self._only:
                    records = journal.outlines_between(self.seq, until, self._only)
                else:
                    records = journal.records_between(self.seq, until)
            self.seq = until
        return records
