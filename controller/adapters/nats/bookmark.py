"""The last record that the broker acknowledged.

The stream itself says where to go on. This is believed only once the stream's limits have removed all of a
journal's messages, which would otherwise all be published again.
"""

from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from drivers.safe_files import (
    replace_file,
)

FILE_NAME = "floor-bookmark.json"  # in the state folder
BOOKMARK_SECONDS = 5  # a running table saves one this often


class Bookmark(BaseModel, frozen=True):
    journal_id: str = ""
    seq: int = 0
    hash: str = ""
    stream_mark: str | None = ""  # empty if the stream had none, and null in a stored bookmark of the replica
    stream_seq: int = 0

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return cls()

    def save(self, path: Path) -> None:
        with suppress(OSError):  # a full disk has an alert of its own
            replace_file(path, self.model_dump_json().encode())
