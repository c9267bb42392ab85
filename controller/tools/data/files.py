"""Writes a private file that appears whole or not at all, and never in place of another."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from drivers.errors import UserError
from drivers.safe_files import (
    fsync,
    scratch_file,
)

MEGABYTE = 2**20


def stamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")


@contextmanager
def new_file(path: Path, *journals: Path) -> Iterator[Path]:
    """Yields a scratch file, which becomes `path` if the block ends well."""
    taken = UserError(f"{path}: exists already, and is never overwritten. Choose another name.")
    if os.path.lexists(path):
        raise taken
    for journal in journals:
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


def chown_like_state_dir(path: Path, state_dir: Path) -> None:
    """What root makes must belong to the account that runs the table."""
    if os.geteuid() == 0:
        owner = state_dir.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
