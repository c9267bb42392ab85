"""An archive file is gzipped JSON Lines, in blocks of whole rounds that can each be unpacked alone."""

import gzip
import hashlib
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import apsw
from cachetools import LRUCache, cached

from controller.core.game import Game
from controller.journal import caches
from controller.journal.archive.errors import changed, needed
from controller.journal.records import Record, check_link, read_record
from controller.journal.schema import EVENTS

_LINE = b'{"hash":"%s","event":%s}\n'
_HASH, _BODY = slice(9, 73), slice(83, -1)


class Block(NamedTuple):
    after_seq: int  # the record before its first
    after_hash: str
    after_bet: int  # how many bets came before it
    last_seq: int
    last_hash: str
    last_round: int
    file: str
    start: int  # in the file
    size: int
    sha256: str


def compress(text: bytes) -> bytes:
    return gzip.compress(text, compresslevel=6, mtime=0)  # so the same rounds always give the same file


def pack(records: Sequence[Record]) -> bytes:
    return compress(b"".join(_LINE % (record.hash.encode(), record.body) for record in records))


def unpack(game: Game, path: Path, block: Block) -> list[Record]:
    """Each record is checked against the one before it."""
    try:
        with path.open("rb") as file:
            file.seek(block.start)
            packed = file.read(block.size)
    except OSError as error:
        raise needed(block.file, f"cannot be read: {error.strerror}") from None
    if hashlib.sha256(packed).hexdigest() != block.sha256:
        raise changed(block.file)
    records, previous_hash = [], block.after_hash
    for seq, line in enumerate(gzip.decompress(packed).split(b"\n")[:-1], block.after_seq + 1):
        body, stored_hash = line[_BODY], line[_HASH].decode()
        check_link(seq, body, stored_hash, seq - 1, previous_hash)
        records.append(read_record(game, seq, body, stored_hash))
        previous_hash = stored_hash
    if previous_hash != block.last_hash:
        raise changed(block.file)
    return records


unpack_or_recall = lru_cache(maxsize=2)(unpack)  # readers come back to one block, page after page


def as_journal(block: Block, records: Sequence[Record]) -> apsw.Connection:
    """A journal in memory that holds only these rounds, so that the usual look-ups work on them."""
    db = apsw.Connection(":memory:")
    db.deserialize("main", _journal_image(block, records))
    return db


# Each request has its own connection, and each page of an archived round would otherwise build it again.
@cached(LRUCache(2), key=lambda block, records: block, lock=threading.Lock())
def _journal_image(block: Block, records: Sequence[Record]) -> bytes:
    db = apsw.Connection(":memory:")
    db.execute(f"{EVENTS} BEGIN;")
    caches.create_empty(db)
    caches.number_bets_after(db, block.after_bet)
    db.executemany(
        "INSERT INTO events VALUES (?, ?, ?, ?, CAST(? AS TEXT))",
        ((each.seq, each.event.tag(), each.event.round, each.hash, each.body) for each in records),
    )
    for record in records:
        caches.derive(db, record.event)
    db.execute("COMMIT")
    return db.serialize("main")
