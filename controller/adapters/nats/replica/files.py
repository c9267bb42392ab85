"""What a state folder keeps about its replica, beside the journal. This needs no nats-py."""

import os
import re
import secrets
import socket
from collections.abc import Iterable
from pathlib import Path

from controller.adapters.nats.bookmark import Bookmark
from controller.journal.records import Record
from drivers.safe_files import (
    replace_file,
)


class ReplicaFiles:
    def __init__(self, state_dir: Path) -> None:
        self.owner_path = state_dir / "replica-owner"
        self.bookmark_path = state_dir / "replica-bookmark.json"
        self.copy_path = state_dir / "spare.db"  # a spare's journal, until it takes over
        self.unreplicated_path = state_dir / "unreplicated.jsonl"

    def is_a_spares(self, journal_path: Path) -> bool:
        """False also if this account may not look."""
        return os.path.lexists(self.copy_path) and not os.path.lexists(journal_path)

    def owner(self) -> str:
        """The name by which the replica knows this folder. A new disk gets a new one."""
        if not self.owner_path.exists():
            replace_file(self.owner_path, f"{machine_name()}/{secrets.token_hex(6)}\n".encode())
        return self.owner_path.read_text(errors="replace").strip()

    def bookmark(self) -> Bookmark:
        """A record that the replica is known to hold. It may be a little old."""
        return Bookmark.load(self.bookmark_path)

    @property
    def taken_over(self) -> bool:
        """A takeover is kept on disk, so that the old machine stays shut out even without a broker."""
        return self.unreplicated_path.exists()

    def note_takeover(self, unreplicated: Iterable[Record]) -> None:
        lines = (b'{"hash":"%s","event":%s}\n' % (each.hash.encode(), each.body) for each in unreplicated)
        replace_file(self.unreplicated_path, b"".join(lines))


def machine_name() -> str:
    return re.sub(r"[^\w.-]", "_", socket.gethostname(), flags=re.ASCII)[:64]
