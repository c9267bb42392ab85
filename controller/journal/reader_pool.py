"""Keeps a few connections to the journal open, since opening one costs more than most look-ups."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import apsw

from controller.journal.reader import JournalReader
from controller.journal.schema import explaining_errors, open_for_reading

MAX_IDLE = 4


class ReaderPool:
    """Any thread may use it."""

    def __init__(self, path: Path, archive_dirs: Sequence[Path]) -> None:
        self._path, self._archive_dirs = path, archive_dirs
        self._idle: deque[apsw.Connection] = deque(maxlen=MAX_IDLE)

    @contextmanager
    def reading(self) -> Iterator[JournalReader]:
        """The journal as it stands at one moment."""
        try:
            db = self._idle.pop()
        except IndexError:
            db = open_for_reading(self._path)
        journal = JournalReader(db, self._archive_dirs)
        with explaining_errors(self._path), journal.one_moment():
            yield journal
        # After an error or a refusal it is not kept: a query left unfinished would hold it to its old moment.
        self._idle.append(db)
