"""What a message of the replica holds: a label on its first line, and then records. It is a stored format."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from controller.journal.feed import JournalCursor
from controller.journal.records import GENESIS, Record
from drivers.errors import UserError

BATCH_BYTES = 250_000  # a batch ends with the first commit that takes it past this
RECORDS_A_READ = 256


class ReplicaError(UserError):
    """The stream is there, and cannot be used as it is."""


class Label(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A place is a message's number in the stream."""

    kind: Literal["records", "claim", "takeover"] = "records"
    owner: str  # the state folder that wrote it
    term: int = 0  # the place of the claim that it was written under
    journal_id: str = ""
    begins: int = 0  # the place from which the stream holds this journal, from its first record on
    whole_at: int = 0  # with fewer records than this, the journal's past is still on its way
    seq: int = 0  # the last record that the stream holds whole, with this message
    hash: str = GENESIS
    sync: bool = False  # its writer publishes nothing before it is stored
    part: int = 1
    parts: int = 1


class Message(NamedTuple):
    place: int
    label: Label
    payload: bytes

    @classmethod
    def parse(cls, place: int, data: bytes) -> Self:
        first_line, _, payload = data.partition(b"\n")
        try:
            label = msgspec.json.decode(first_line, type=Label)
        except ValueError as error:
            raise ReplicaError(
                f"message {place} of the replica is not a table's, or is from a later release: {error}."
            ) from None
        return cls(place, label if label.kind == "records" else replace(label, term=place), payload)


def batches(cursor: JournalCursor) -> Iterator[list[Record]]:
    """Groups the unsent records into whole commits, since half a commit may be half a change of bets.

    The records of a commit share their time, so a commit has ended wherever the time changes.
    """
    batch: list[Record] = []
    size = 0
    while cursor.lag:
        for record in cursor.read(RECORDS_A_READ):
            if size >= BATCH_BYTES and record.event.at != batch[-1].event.at:
                yield batch
                batch, size = [], 0
            batch.append(record)
            size += len(record.body)
    if batch:
        yield batch


def in_parts(batch: list[Record], before: Label, room: int) -> Iterator[tuple[Label, bytes]]:
    lines = b"".join(b"%d %s %s\n" % (record.seq, record.hash.encode(), record.body) for record in batch)
    starts = range(0, len(lines), room)
    for part, start in enumerate(starts, 1):
        label = replace(before, kind="records", part=part, parts=len(starts))
        if part == len(starts):
            label = replace(label, seq=batch[-1].seq, hash=batch[-1].hash)
        yield label, lines[start : start + room]


def rows_in(lines: bytes) -> Iterator[tuple[int, bytes, str]]:
    """Each record's number, body and hash."""
    for line in lines.splitlines():
        try:
            seq, stored_hash, body = line.split(b" ", 2)
            yield int(seq), body, stored_hash.decode()
        except ValueError:
            raise ReplicaError(f"the replica holds a line that is no record: {line[:40]!r}.") from None
