"""A journal that is built from another's records. Each is judged as `verify` would, before it is kept."""

from collections.abc import Iterable
from pathlib import Path

from controller.core.events import Configured, JournalCreated
from controller.core.round.state import AnyState
from controller.journal import snapshot
from controller.journal.reader import Progress, no_progress
from controller.journal.records import BadRecord, check_link, game_named_in, read_record
from controller.journal.verify import Audit
from controller.journal.writer import SNAPSHOT_EVERY_BYTES, Journal, insert


class HistoryDiverged(BadRecord):
    """The records that come are not of the history that the copy holds."""


class JournalCopy(Journal):
    """A spare's journal. Its look-up tables and snapshot are kept current, so a table can start at once."""

    def __init__(self, path: Path, progress: Progress = no_progress) -> None:
        super().__init__(path, progress)
        self._audit = Audit(self)
        self._audit.state = self.load_state()

    @property
    def state(self) -> AnyState | None:
        return self._audit.state

    def extend(self, rows: Iterable[tuple[int, bytes, str]]) -> None:
        """Takes all or none, and passes over those that it has. After an error it can only be closed."""
        self.db.execute("BEGIN IMMEDIATE")
        head, head_hash = self.head()
        for seq, body, stored_hash in rows:
            if seq == head and stored_hash != head_hash:
                raise HistoryDiverged(seq, "differs from the replica's")
            if seq <= head:
                continue
            check_link(seq, body, stored_hash, head, head_hash)
            self._keep(seq, body, stored_hash)
            head, head_hash = seq, stored_hash
        self.db.execute("COMMIT")

    def _keep(self, seq: int, body: bytes, stored_hash: str) -> None:
        game = self.game if seq > 1 else game_named_in(body)
        record = read_record(game, seq, body, stored_hash)
        state = self._audit.take(game, record, label=None)
        if not isinstance(record.event, JournalCreated | Configured):  # the audit keeps those itself
            insert(self.db, record)
        self._bytes_since_snapshot += len(body)
        if self._bytes_since_snapshot >= SNAPSHOT_EVERY_BYTES and state.fits_a_snapshot:
            snapshot.save(self, state)
            self._bytes_since_snapshot = 0
