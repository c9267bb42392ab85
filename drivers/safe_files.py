"""Writes files so that a crash or a power cut leaves the old content or the new, and never a part."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_FILES = ".tableside-*.partial*"  # matches what `scratch_file` makes
SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty file that only this account can read. Whatever is left of it is removed."""
    try:
        descriptor, name = tempfile.mkstemp(dir=folder, prefix=".tableside-", suffix=".partial")
    except OSError as error:
        raise OSError(error.errno, f"cannot be written in: {error.strerror}.", str(folder)) from None
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        for suffix in ("", *SQLITE_SIDE_FILES):
            Path(name + suffix).unlink(missing_ok=True)


def replace_file(path: Path, content: bytes) -> None:
    """The file keeps its owner and mode. A new one belongs to its folder's owner, even if root writes it."""
    like = (path if path.exists() else path.parent).stat()
    with scratch_file(path.parent) as scratch:
        scratch.write_bytes(content)
        with suppress(PermissionError):  # only root may give a file away
            os.chown(scratch, like.st_uid, like.st_gid)
        scratch.chmod(like.st_mode if path.exists() else 0o640)
        move_into_place(scratch, path)


@contextmanager
def folder_lock(folder: Path, wait: bool = True) -> Iterator[None]:
    """Makes commands take turns. Without `wait`, it raises BlockingIOError if another has the lock."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def move_into_place(finished: Path, path: Path) -> None:
    fsync(finished)
    finished.replace(path)
    fsync(path.parent)


def fsync(path: Path) -> None:
    """Puts a file's bytes, or a folder's names, on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
