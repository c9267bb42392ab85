"""The journal's list of its archives, and reading what they hold."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import apsw
import msgspec

from controller.core import clock
from controller.core.game import Game
from controller.core.round.state import AnyState
from controller.journal.archive import blocks, outline
from controller.journal.archive.blocks import Block
from controller.journal.archive.errors import damaged, needed
from controller.journal.records import GENESIS, LATER_RELEASE, JournalError, Record, Records, chain
from controller.journal.schema import ARCHIVED_FORMAT, game_of

# These are no caches: without the files, nothing could build them again. Rows that lie beyond the last file
# are from a run that is unfinished, and count for nothing.
TABLES = """
CREATE TABLE archives (
    name TEXT NOT NULL, last_seq INTEGER PRIMARY KEY, last_hash TEXT NOT NULL, last_round INTEGER NOT NULL,
    last_bet INTEGER NOT NULL, sha256 TEXT NOT NULL, state_hash TEXT NOT NULL, seal TEXT NOT NULL,
    state TEXT NOT NULL
);
CREATE TABLE archived_blocks (
    after_seq INTEGER NOT NULL, after_hash TEXT NOT NULL, after_bet INTEGER NOT NULL,
    last_seq INTEGER PRIMARY KEY, last_hash TEXT NOT NULL, last_round INTEGER NOT NULL UNIQUE,
    file TEXT NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, sha256 TEXT NOT NULL,
    outlines BLOB NOT NULL
);
CREATE TABLE archived_bets (id TEXT PRIMARY KEY, round INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE archived_requests (
    route TEXT, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (route, id)
) WITHOUT ROWID;
"""
# Look-ups of rules, restores and corrections find these where they always were.
STAYING = ("journal_created", "journal_restored", "configured", "round_corrected")

BET_IDS = "SELECT id, round FROM {} WHERE round <= :last_round ORDER BY id"
REQUEST_IDS = "SELECT route, id, seq FROM {} WHERE seq <= :last_seq ORDER BY route, id"


class Archive(NamedTuple):
    """A file. It begins where the one before it ends."""

    name: str = ""
    last_seq: int = 0
    last_hash: str = GENESIS
    last_round: int = 0
    last_bet: int = 0
    sha256: str = ""
    state_hash: str = ""  # of the table's state after its last record


_ARCHIVE, _BLOCK = ", ".join(Archive._fields), ", ".join(Block._fields)


class Archives:
    def __init__(self, db: apsw.Connection, folders: Sequence[Path]) -> None:
        self._db = db
        self.folders = folders
        self._clocks: dict[int, clock.JournalClock] = {}  # by the last record of each block

    @cached_property
    def _game(self) -> Game:
        return game_of(self._db)

    def _exist(self) -> bool:
        """True if the journal has archives. Never cached, since `tableside archive` may run at any moment."""
        return bool(self._db.execute("PRAGMA user_version").get == ARCHIVED_FORMAT)

    def all(self) -> list[Archive]:
        query = f"SELECT {_ARCHIVE} FROM archives ORDER BY last_seq"
        return [Archive(*row) for row in self._db.execute(query)] if self._exist() else []

    def newest(self) -> Archive:
        """If there is none, an empty one that ends before the first record."""
        query = f"SELECT {_ARCHIVE} FROM archives ORDER BY last_seq DESC LIMIT 1"
        return Archive(*(self._exist() and self._db.execute(query).fetchone()) or ())

    def path_of(self, name: str) -> Path:
        for folder in self.folders:
            if os.path.isfile(folder / name):  # noqa: PTH113 - Path would raise in a closed folder
                return folder / name
        if self.folders:
            raise needed(name, "is missing from the folder of archives, or that folder cannot be read")
        raise needed(name, "no folder of archives is given: name one with --archive, or as table.archive_dir")

    # Blocks

    def block_at(self, seq: int) -> Block | None:
        return self._block("last_seq", seq)

    def block_of_round(self, number: int) -> Block | None:
        return self._block("last_round", number)

    def _block(self, end: str, place: int) -> Block | None:
        newest = self.newest()
        if not newest.last_seq or place > getattr(newest, end):
            return None
        query = f"SELECT {_BLOCK} FROM archived_blocks WHERE {end} >= ? ORDER BY {end} LIMIT 1"
        if row := self._db.execute(query, (place,)).fetchone():
            return Block(*row)
        raise damaged(newest.name)

    def blocks(self, after: int, until: int) -> Iterator[Block]:
        while after < until and (block := self.block_at(after + 1)):
            yield block
            after = block.last_seq

    def records_in(self, block: Block) -> list[Record]:
        return blocks.unpack_or_recall(self._game, self.path_of(block.file), block)

    def outlines_in(self, block: Block) -> list[Record]:
        query = "SELECT outlines FROM archived_blocks WHERE last_seq = ?"
        return outline.unpack(self._game, block, self._db.execute(query, (block.last_seq,)).get)

    def records(self, after: int, until: int) -> Iterator[Record]:
        for block in self.blocks(after, until):
            yield from (each for each in self.records_in(block) if after < each.seq <= until)

    def outlines(self, after: int, until: int) -> Records:
        for block in self.blocks(after, until):
            yield from (each for each in self.outlines_in(block) if after < each.seq <= until)

    # What else is kept

    def stored_state(self, archive: Archive) -> dict[str, Any]:
        query = "SELECT CAST(state AS BLOB) FROM archives WHERE last_seq = ?"
        body = self._db.execute(query, (archive.last_seq,)).get
        if chain(archive.last_hash, body) != archive.state_hash:
            raise damaged(archive.name)
        stored = msgspec.json.decode(body, type=dict[str, Any])
        if "disowned" in stored["clock"]:  # release 0.2.0 had another rule for the clock
            stored["clock"] = self._clock_after(archive.last_seq)
        return stored

    def _clock_after(self, seq: int) -> clock.JournalClock:
        if seq not in self._clocks:
            shown = clock.new_clock()
            for block in self.blocks(0, seq):
                for record in self.outlines_in(block):
                    clock.advance(shown, record.event)
                self._clocks[block.last_seq] = deepcopy(shown)
        return deepcopy(self._clocks[seq])

    def state_after(self, archive: Archive) -> AnyState:
        """An attribute that was added since then starts as it does in a new journal."""
        stored = self.stored_state(archive)
        state = self._game.new_state(stored["rules"], stored["phase"])
        if unknown := stored.keys() - state.snapshot().keys():
            raise JournalError(f"the table's state holds {min(unknown)!r}, which is unknown. {LATER_RELEASE}")
        state.restore(state.snapshot() | stored)
        return state

    def rounds_of_bets(self, ids_as_json: str) -> list[tuple[str, int]]:
        if not (last_round := self.newest().last_round):
            return []
        rows = self._db.execute(
            "SELECT bets.id, round FROM json_each(?) AS asked"
            " CROSS JOIN archived_bets AS bets ON bets.id = asked.value WHERE round <= ?",
            (ids_as_json, last_round),
        )
        return list(rows)

    def seq_of_request(self, route: str, request_id: str) -> int | None:
        query = "SELECT seq FROM archived_requests WHERE route = ? AND id = ?"
        row = self._exist() and self._db.execute(query, (route, request_id)).fetchone()
        return int(row[0]) if row else None

    def seal_up_to(self, archive: Archive) -> str:
        """A digest of all that the journal keeps of this archive and the earlier ones."""
        digest = hashlib.sha256(msgspec.json.encode(archive))
        for query in (
            f"SELECT {_ARCHIVE} FROM archives WHERE last_seq < :last_seq ORDER BY last_seq",
            "SELECT * FROM archived_blocks WHERE last_seq <= :last_seq ORDER BY last_seq",
            BET_IDS.format("archived_bets"),
            REQUEST_IDS.format("archived_requests"),
        ):
            for row in self._db.execute(query, archive._asdict()):
                digest.update(msgspec.json.encode(row))
        return digest.hexdigest()
