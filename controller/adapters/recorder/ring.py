"""Numbered files in one folder. The oldest are deleted to keep the total under a limit."""

import contextlib
import io
import os
import re
from pathlib import Path

FILES_IN_RING = 16  # at least, so that making room costs a small part of the history
MAX_FILE_BYTES = 4_000_000

_NAME = re.compile(r"[0-9]{10}\.jsonl")


def ring_files(folder: Path) -> list[Path]:
    """Oldest first. They are ordered by number, because the wall clock can step."""
    try:
        return sorted(path for path in folder.iterdir() if _NAME.fullmatch(path.name))
    except FileNotFoundError:
        return []


def open_private(path: str | Path, flags: int) -> int:
    """Ball timings and burnt cards are the supervisor's alone."""
    return os.open(path, flags, 0o600)


class Ring:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._max_bytes = max_bytes
        self._file_bytes = min(max_bytes // FILES_IN_RING, MAX_FILE_BYTES)
        self._file: io.FileIO | None = None
        self._written = 0

    def has_room(self, size: int) -> bool:
        """True if the open file has room for `size` more bytes, and nobody has deleted it."""
        if self._file is None or self._written + size > self._file_bytes:
            return False
        return os.fstat(self._file.fileno()).st_nlink > 0

    def begin_file(self, start: bytes) -> None:
        self.close()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        files = ring_files(self._folder)
        path = self._folder / f"{int(files[-1].stem) + 1 if files else 1:010}.jsonl"
        self._make_room(files, max(self._file_bytes, len(start)))
        self._file, self._written = io.FileIO(path, "x", opener=open_private), 0
        try:
            self.write(start)
        except OSError:
            path.unlink()
            raise

    def write(self, data: bytes) -> None:
        """Raises OSError and closes the file if it fails, so that only a last line is ever cut short."""
        try:
            while data and self._file:
                count = self._file.write(data)
                self._written += count
                data = data[count:]
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = None

    def _make_room(self, files: list[Path], wanted: int) -> None:
        total = wanted
        for path in reversed(files):
            total += path.stat().st_size
            if total > self._max_bytes:
                path.unlink()
