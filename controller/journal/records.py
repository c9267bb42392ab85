"""One record of the journal, and the hash that chains it to the one before."""

import hashlib
from dataclasses import dataclass

from pydantic_core import from_json, to_json

from controller.table.events import Event
from drivers.errors import UserError

GENESIS = "0" * 64


class JournalError(UserError):
    """The journal cannot be used as it is."""


class BadRecord(JournalError):
    def __init__(self, seq: int, problem: str) -> None:
        super().__init__(f"record {seq}: {problem}")
        self.seq = seq


@dataclass(frozen=True, slots=True)
class Record:
    seq: int
    event: Event
    hash: str


def chain(previous_hash: str, body: bytes) -> str:
    return hashlib.sha256(previous_hash.encode() + body).hexdigest()


def encode(value: object) -> str:
    return to_json(value).decode()


def read_record(seq: int, body: bytes, stored_hash: str, previous_seq: int, previous_hash: str) -> Record:
    """Parses a stored row, provided that it follows from the one before."""
    if seq != previous_seq + 1:
        raise BadRecord(previous_seq + 1, f"is missing: the next record is {seq}")
    if chain(previous_hash, body) != stored_hash:
        raise BadRecord(seq, "does not match its hash: it has been changed or moved")
    try:
        event = from_json(body)
    except ValueError as error:
        raise BadRecord(seq, f"is not JSON: {error}") from None
    if not isinstance(event, dict) or event.get("seq") != seq:
        raise BadRecord(seq, "holds another record's number: it has been moved")
    return Record(seq, event, stored_hash)
