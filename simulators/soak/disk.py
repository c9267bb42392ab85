"""The real journal, on a disk that fails when it is told to."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import apsw

from controller.journal.records import Record
from controller.journal.writer import Journal

COMMIT_FAULTS = ("crash_before_commit", "crash_after_commit", "commit_lost", "commit_in_doubt")


class Crash(BaseException):
    """The process dies here. Being no Exception, it passes every handler in the controller."""


@dataclass
class Disk:
    """Outlives the controller."""

    on_written: Callable[[list[Record]], None]
    on_failure: Callable[[str], None]
    low: bool = False  # under the free-space floor, though writes still succeed
    full: bool = False
    trap: str | None = None  # one of COMMIT_FAULTS
    commits_before_trap: int = 0

    def free_bytes(self) -> int:
        return 0 if self.full else 2**10 if self.low else 2**40

    def spring_trap(self) -> str | None:
        self.commits_before_trap -= 1
        if self.commits_before_trap >= 0:
            return None
        trap, self.trap = self.trap, None
        return trap


class FailingJournal(Journal):
    def __init__(self, path: Path, disk: Disk) -> None:
        super().__init__(path)
        self._disk = disk
        self.db.pragma("synchronous", "OFF")  # only the process dies here, never the kernel

    def commit(self) -> list[Record]:
        disk = self._disk
        fault = "disk_full" if disk.full else disk.spring_trap()
        if fault in (None, "crash_after_commit", "commit_in_doubt"):
            records = super().commit()
            disk.on_written(records)
            if fault is None:
                return records
        disk.on_failure(fault)
        if fault.startswith("crash"):
            raise Crash
        raise apsw.FullError(fault) if disk.full else apsw.IOError(fault)
