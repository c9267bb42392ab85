"""What a table puts on the broker, and under which subjects."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from controller.adapters.nats.settings import NatsSection
from controller.core.audience import for_floor
from controller.journal.records import Record

MESSAGE_ID = "Nats-Msg-Id"
HASH = "Tableside-Hash"
ENVELOPE_BYTES = 1024  # for the headers, and a part's own fields


class Message(NamedTuple):
    subject: str
    headers: dict[str, str]
    body: bytes


def token_for(table_id: str) -> str:
    """A dot would start a new token of a subject, and no id has a tilde."""
    return table_id.replace(".", "~")


class Subjects:
    def __init__(self, section: NatsSection, table_id: str = "*") -> None:
        self.table_id = table_id
        self._prefix = section.subject_prefix
        self._table = token_for(table_id)
        self.stream, self.status_stream = section.stream, f"{section.stream}_STATUS"
        self.all_journals, self.all_statuses = f"{self._prefix}.>", f"{self._prefix}_status.*"
        self.status = f"{self._prefix}_status.{self._table}"

    def events(self, journal_id: str) -> str:
        return f"{self._prefix}.{self._table}.{journal_id}"

    def parts(self, journal_id: str) -> str:
        return f"{self.events(journal_id)}.part"


def seq_of(headers: dict[str, str] | None) -> int | None:
    """The record's number in an event's message id. None if no table can have sent the message."""
    number = (headers or {}).get(MESSAGE_ID, "").rpartition(":")[2]
    return int(number) if number.isdecimal() and len(number) < 18 and HASH in (headers or {}) else None


def messages_for(
    record: Record, subjects: Subjects, journal_id: str, max_bytes: int, offset: int = 0
) -> Iterator[Message]:
    """The record as the floor may see it. If it is too large, its parts go first, from `offset`."""
    origin, chained = {"table": subjects.table_id, "journal_id": journal_id}, {"hash": record.hash}
    body = msgspec.json.encode(for_floor(record.event, detail=True) | chained | origin)
    room = max(max_bytes - ENVELOPE_BYTES, 256)
    if len(body) > room:
        whole, step = body.decode(), room // 4  # a character takes up to four bytes
        for start in range(offset, len(whole), step):
            part = {"type": "part", **origin, "of": record.seq, "offset": start}
            yield Message(
                subjects.parts(journal_id),
                {MESSAGE_ID: f"{journal_id}:{record.seq}+{start}"},
                msgspec.json.encode(part | {"text": whole[start : start + step]}),
            )
        body = msgspec.json.encode(
            for_floor(record.event, detail=False) | chained | origin | {"in_parts": True}
        )
    headers = {MESSAGE_ID: f"{journal_id}:{record.seq}", HASH: record.hash}
    yield Message(subjects.events(journal_id), headers, body)
