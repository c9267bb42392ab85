"""The table's state at a recent record, so that a start replays only what follows it."""

import hashlib
from functools import cache

import msgspec

from controller.core.audience import declared_fields
from controller.core.game import Game
from controller.core.round.state import AnyState
from controller.journal import daily_snapshots
from controller.journal.reader import JournalReader
from controller.journal.records import BadRecord, Record, chain

REVISION = 2  # raise it when a lasting attribute keeps its name and changes its meaning


@cache
def _shape(game: Game) -> str:
    """A digest of the state's and the events' fields, so that no snapshot skips an unknown event."""
    events = {tag: [field.name for field in declared_fields(kind)] for tag, kind in game.all_events.items()}
    return hashlib.sha256(msgspec.json.encode([REVISION, game.state.SNAPSHOT_FIELDS, events])).hexdigest()[
        :16
    ]


def _encode(game: Game, state: AnyState) -> bytes:
    return msgspec.json.encode({"shape": _shape(game), **state.snapshot()})


def _seal(journal: JournalReader, seq: int, body: bytes) -> str:
    """Ties a snapshot to this chain and this shape. A release passes over one that is tied to another."""
    return chain(f"{journal.hash_at(seq)}{_shape(journal.game)}", body)


def stored(journal: JournalReader) -> tuple[int, str, bytes]:
    """The snapshot's record number, seal and body. The number is 0 if there is no snapshot."""
    return journal.db.execute("SELECT seq, hash, CAST(state AS BLOB) FROM snapshot").fetchone() or (
        0,
        "",
        b"",
    )


def save(journal: JournalReader, state: AnyState) -> None:
    """`state` must be that of the last record."""
    seq, body = journal.head()[0], _encode(journal.game, state)
    journal.db.execute("DELETE FROM snapshot")
    journal.db.execute(
        "INSERT INTO snapshot VALUES (?, ?, CAST(? AS TEXT))", (seq, _seal(journal, seq, body), body)
    )
    daily_snapshots.keep(journal.db, state, *journal.head())


def load(journal: JournalReader) -> tuple[int, AnyState | None]:
    """Without a good snapshot, it gives the state in which the archives end, if there are any."""
    (seq, seal, body), archived = stored(journal), journal.archives.newest()
    if seq <= archived.last_seq or _seal(journal, seq, body) != seal:
        return archived.last_seq, journal.archives.state_after(archived) if archived.last_seq else None
    snapshot = msgspec.json.decode(body)
    state = journal.game.new_state(snapshot["rules"], snapshot["phase"])
    state.restore(snapshot)
    return seq, state


def check(journal: JournalReader, record: Record, state: AnyState) -> None:
    """`state` is what the records lead to, up to the snapshot's own."""
    _, seal, body = stored(journal)
    sealed, right = _seal(journal, record.seq, body) == seal, _encode(journal.game, state)
    if not sealed and _shape(journal.game).encode() not in body:
        return  # another release's, which no start of this one uses
    if not sealed or msgspec.json.decode(body) != msgspec.json.decode(right):
        raise BadRecord(record.seq, "has a start-up snapshot that is not the state the records lead to")
