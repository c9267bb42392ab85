"""The sums of closed gaming days, kept beside the journal so that a report need not replay them.

This is only a cache, and may be deleted. A day is used only while all that it was worked out from still
holds: the release, the gaming days, the clock's leaps that were taken back, and the chain of records.
"""

import hashlib
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from pathlib import Path

import msgspec

from controller.core.clock import Leap
from controller.journal.archive.errors import ArchiveNeeded
from controller.journal.reader import JournalReader
from controller.reports.days import GamingDays
from controller.reports.figures import DaySums
from drivers.safe_files import replace_file

FILE_NAME = "report-cache"
REVISION = 1  # raise it when a day's sums change their meaning between two releases
MAX_DAYS_KEPT = 400  # the newest
MAX_EXCEPTIONS_KEPT = 500  # a day with more is replayed each time


class KeptDay(msgspec.Struct):
    sums: DaySums
    seq: int  # the last record that was read to work them out
    hash: str


class DayCache:
    def __init__(
        self, state_dir: Path | None, journal: JournalReader, days: GamingDays, taken_back: list[Leap]
    ) -> None:
        """Without a folder, nothing is kept."""
        self._path, self._journal = state_dir and state_dir / FILE_NAME, journal
        release = (REVISION, version("tableside"), version("tzdata"))
        self._basis = msgspec.json.encode([release, days, taken_back])
        self._kept: dict[date, KeptDay] = {}
        self._has_news = False
        if self._path:
            with suppress(OSError, msgspec.DecodeError):
                seal, _, body = self._path.read_bytes().partition(b"\n")
                if seal == self._seal(body):
                    self._kept = msgspec.json.decode(body, type=dict[date, KeptDay])

    def days(self) -> list[date]:
        return sorted(self._kept)

    def get(self, day: date) -> DaySums | None:
        kept = self._kept.get(day)
        return kept.sums if kept and self._hash_at(kept.seq) == kept.hash else None

    def add(self, sums: DaySums, seq: int | None) -> None:
        """`seq` is a record after which none can change the sums. Without one, the day is not kept."""
        if seq and len(sums.exceptions) <= MAX_EXCEPTIONS_KEPT and (found := self._hash_at(seq)):
            self._kept[sums.day], self._has_news = KeptDay(sums, seq, found), True

    def save(self) -> None:
        if self._path and self._has_news:
            body = msgspec.json.encode({day: self._kept[day] for day in self.days()[-MAX_DAYS_KEPT:]})
            with suppress(OSError):  # the disk may be read-only, or this account may only read it
                replace_file(self._path, b"%s\n%s" % (self._seal(body), body))

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha256(self._basis + body).hexdigest().encode()

    def _hash_at(self, seq: int) -> str | None:
        with suppress(ArchiveNeeded):
            return self._journal.hash_at(seq)
        return None
