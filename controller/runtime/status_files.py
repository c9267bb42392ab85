"""Small files in the state folder, through which a running table and the commands beside it speak.

None of them is a record: any may be lost, and the table goes on.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from drivers.safe_files import (
    replace_file,
)

RUNNING = "running"  # the process, and where it listens, whatever the configuration has come to say
RELOAD_ASKED = "reload-asked"  # by whom, and why
REMOVAL_ASKED = "removal-asked"  # of which user. The table takes it away once their token is refused
EXPIRED = "expired"  # the users' tokens that the table has seen expire
LAST_BACKUP = "last-backup"
LAST_VERIFIED = "last-verified"
VERIFY_FAILED = "verify-failed"


class StatusFile(NamedTuple):
    written_at: float  # seconds since 1970
    fields: dict[str, Any]


class StatusFiles:
    def __init__(self, state_dir: Path) -> None:
        self._folder = state_dir

    def write(self, name: str, **fields: object) -> None:
        """Raises OSError."""
        replace_file(self._path(name), json.dumps(fields).encode())

    def read(self, name: str) -> StatusFile | None:
        try:
            return StatusFile(
                self._path(name).stat().st_mtime, dict(json.loads(self._path(name).read_bytes()))
            )
        except (OSError, ValueError, TypeError):
            return None

    def remove(self, name: str) -> None:
        with suppress(OSError):
            self._path(name).unlink()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"
