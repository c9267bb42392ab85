"""The event stream. Each subscriber is only a position in the journal, so a slow one holds up nobody."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

from controller.api.audience import shown_to
from controller.journal.reader import reading
from controller.journal.records import Record
from controller.table.events import PLAYER, Actor, Reply

RECENT_RECORDS = 256  # kept in memory; a subscriber further behind reads the journal
RECORDS_A_READ = 64
KEEP_ALIVE_SECONDS = 10


@dataclass(slots=True)
class _Entry:
    record: Record
    frames: dict[tuple[str, bool], bytes] = field(default_factory=dict)  # by role and detail


class EventHub:
    """The table loop calls `publish`, `show` and `close`. All else runs on the API's thread."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, journal_path: Path, journal_id: str, head: int
    ) -> None:
        self.head = head
        self.subscribers = 0
        self._loop = loop
        self._journal_path = journal_path
        self._journal_id = journal_id
        self._recent: deque[_Entry] = deque(maxlen=RECENT_RECORDS)
        self._table_frame = b""
        self._sleepers: dict[
            asyncio.Event, bool
        ] = {}  # each subscriber's alarm, and whether it wants the table
        self._closed = False
        loop.call_soon_threadsafe(self._keep_alive)

    def publish(self, records: list[Record]) -> None:
        self._loop.call_soon_threadsafe(self._add, records)

    def show(self, view: Reply) -> None:
        self._loop.call_soon_threadsafe(self._set_table, view)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._close)

    async def frames(
        self, actor: Actor, after: int, detail: bool, with_table: bool, still_known: Callable[[], bool]
    ) -> AsyncIterator[bytes]:
        alarm = asyncio.Event()
        self._sleepers[alarm] = with_table
        self.subscribers += 1
        table_frame = b""
        try:
            yield b"retry: 1000\n\n"
            while still_known():
                alarm.clear()
                entries = await self._entries_after(after)
                parts = [self._frame(entry, actor, detail) for entry in entries]
                after += len(entries)
                if after >= self.head and with_table and table_frame is not self._table_frame:
                    parts.append(table_frame := self._table_frame)
                yield b"".join(parts) or b":\n\n"
                if after >= self.head:
                    if self._closed:
                        break
                    await alarm.wait()
        finally:
            self.subscribers -= 1
            del self._sleepers[alarm]

    async def _entries_after(self, seq: int) -> list[_Entry]:
        first = len(self._recent) - (self.head - seq)
        if first >= 0:
            return list(islice(self._recent, first, first + RECORDS_A_READ))
        return await asyncio.to_thread(self._read_journal, seq, min(RECORDS_A_READ, self.head - seq))

    def _read_journal(self, seq: int, limit: int) -> list[_Entry]:
        with reading(self._journal_path) as journal:
            return [_Entry(record) for record in journal.records_after(seq, limit)]

    def _frame(self, entry: _Entry, actor: Actor, detail: bool) -> bytes:
        if frame := entry.frames.get((actor.role, detail)):
            return frame
        event = shown_to(actor, entry.record, detail)
        if event is None:
            return b""
        frame = b"id: %d\ndata: %s\n\n" % (
            entry.record.seq,
            to_json({**event, "journal_id": self._journal_id}),
        )
        if actor.role != PLAYER:
            entry.frames[actor.role, detail] = frame
        return frame

    def _add(self, records: list[Record]) -> None:
        self._recent.extend(map(_Entry, records))
        self.head = records[-1].seq
        self._wake_all()

    def _set_table(self, view: Reply) -> None:
        self._table_frame = b"event: table\ndata: %s\n\n" % to_json(view)
        for alarm, wants_table in self._sleepers.items():
            if wants_table:
                alarm.set()

    def _keep_alive(self) -> None:
        self._wake_all()
        self._loop.call_later(KEEP_ALIVE_SECONDS, self._keep_alive)

    def _close(self) -> None:
        self._closed = True
        self._wake_all()

    def _wake_all(self) -> None:
        for alarm in self._sleepers:
            alarm.set()
