"""Keeps a second controller out of a state folder."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from controller.journal.records import JournalError
from drivers.errors import ConfigError
from drivers.safe_files import folder_lock


class TableIsRunning(JournalError):
    pass


@contextmanager
def lock_state_dir(state_dir: Path) -> Iterator[None]:
    """Creates the folder if need be. The kernel lets go of the lock however the process ends."""
    try:
        state_dir.mkdir(mode=0o750, parents=True, exist_ok=True)
        lock = (state_dir / "lock").open("a")
    except OSError as error:
        raise ConfigError(
            f"table.state_dir: {state_dir} cannot be used: {error.strerror}. "
            "Name a folder that this account may write."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TableIsRunning(
                f"{state_dir}: another controller is already running on this state folder, or `archive` or "
                "`restore` is at work in it. Stop it, or give this table its own table.state_dir."
            ) from None
        yield


@contextmanager
def lock_journal(state_dir: Path) -> Iterator[None]:
    """For a command that archives or replaces the journal, so that no other such command runs meanwhile."""
    try:
        with folder_lock(state_dir, wait=False):
            yield
    except BlockingIOError:
        raise JournalError(
            f"{state_dir}: its journal is being archived or restored. Wait for that."
        ) from None
