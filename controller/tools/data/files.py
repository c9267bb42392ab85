"""Writes a private file that appears whole or not at all, and never in place of another."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from drivers.errors import UserError

MEGABYTE = 2**20
SCRATCH_FILES = ".tableside-*.partial*"  # matches what `scratch_file` makes
SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal")


def stamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty file that only this account can read. Whatever is left of it is removed."""
    try:
        descriptor, name = tempfile.mkstemp(dir=folder, prefix=".tableside-", suffix=".partial")
    except OSError as error:
        raise UserError(f"{folder}: cannot be written in: {error.strerror}.") from None
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        for suffix in ("", *SQLITE_SIDE_FILES):
            Path(name + suffix).unlink(missing_ok=True)


@contextmanager
def new_file(path: Path, journal: Path) -> Iterator[Path]:
    """Yields a scratch file, which becomes `path` if the block ends well."""
    taken = UserError(f"{path}: exists already, and is never overwritten. Choose another name.")
    if os.path.lexists(path):
        raise taken
    if path.name.startswith(journal.name) and path.parent.resolve() == journal.parent.resolve():
        raise UserError(f"{path}: that name belongs to the table's own journal. Choose another.")
    with scratch_file(path.parent) as partial:
        yield partial
        fsync(partial)
        try:
            path.hardlink_to(partial)  # unlike a rename, this fails if the name has been taken meanwhile
        except OSError:  # or the file system has no links, as on a USB stick
            if os.path.lexists(path):
                raise taken from None
            partial.rename(path)
    fsync(path.parent)


def fsync(path: Path) -> None:
    """Puts a file's bytes, or a folder's names, on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def chown_like_state_dir(path: Path, state_dir: Path) -> None:
    """What root makes must belong to the account that runs the table."""
    if os.geteuid() == 0:
        owner = state_dir.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
