"""Writes records to an archive file as `verify` passes them, and gathers what the journal is to keep."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path

import apsw
import msgspec

from controller.core.events import BetBlocked, BetsAccepted, RoundOpened
from controller.core.game import Game
from controller.core.round.state import AnyState
from controller.journal.archive import blocks, outline
from controller.journal.archive.blocks import Block
from controller.journal.archive.catalogue import TABLES, Archive
from controller.journal.database import temporary_database
from controller.journal.records import Record, chain

BLOCK_BYTES = 500_000  # of records, and then the rest of the round


class ArchiveWriter:
    """Writes an archive with one block in memory at a time. The list of blocks is kept on disk."""

    def __init__(
        self, game: Game, previous: Archive, last_seq: int, name: str, write: Callable[[bytes], None]
    ) -> None:
        self._game, self._last_seq, self._write = game, last_seq, write
        self.archive = previous._replace(name=name)  # as far as it is written
        self.state = b""  # the table's, after the last record
        self._records: list[Record] = []
        self._bytes_waiting = self._bytes_written = 0
        self._digest = hashlib.sha256()
        self._list = temporary_database()
        self._list.execute(TABLES)

    def close(self) -> None:
        self._list.close()

    def take(self, record: Record, state: AnyState) -> None:
        """`state` is the table's after that record."""
        if record.seq > self._last_seq:
            return
        if isinstance(record.event, RoundOpened) and self._bytes_waiting >= BLOCK_BYTES and state.round > 1:
            self._end_block(state.round - 1)
        self._records.append(record)
        self._bytes_waiting += len(record.body)
        if record.seq == self._last_seq:
            assert state.fits_a_snapshot, "an archive ends between rounds"
            self._end_block(state.round)
            self.state = msgspec.json.encode(state.snapshot())
            self.archive = self.archive._replace(
                sha256=self._digest.hexdigest(), state_hash=chain(record.hash, self.state)
            )

    def _end_block(self, last_round: int) -> None:
        records, before = self._records, self.archive
        packed, last = blocks.pack(records), records[-1]
        block = Block(
            *(before.last_seq, before.last_hash, before.last_bet, last.seq, last.hash, last_round),
            *(before.name, self._bytes_written, len(packed), hashlib.sha256(packed).hexdigest()),
        )
        self._write(packed)
        self._digest.update(packed)
        self._list.execute(
            f"INSERT INTO archived_blocks VALUES ({'?, ' * len(block)}?)",
            (*block, outline.pack(outline.outlines_of(self._game, records))),
        )
        last_bet = before.last_bet + sum(map(_bets_in, records))
        self.archive = before._replace(
            last_seq=last.seq, last_hash=last.hash, last_round=last_round, last_bet=last_bet
        )
        self._records, self._bytes_waiting = [], 0
        self._bytes_written += len(packed)

    def rows(self) -> apsw.Cursor:
        """For the journal's table of blocks."""
        return self._list.execute("SELECT * FROM archived_blocks ORDER BY last_seq")

    def read_back(self, path: Path) -> Iterator[int]:
        """Unpacks the file as any reader will, and yields the number of each block's last record."""
        for row in self._list.execute(f"SELECT {', '.join(Block._fields)} FROM archived_blocks"):
            yield blocks.unpack(self._game, path, Block(*row))[-1].seq


def _bets_in(record: Record) -> int:
    event = record.event
    return len(event.bets) if isinstance(event, BetsAccepted) else isinstance(event, BetBlocked)
