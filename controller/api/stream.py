"""The event stream. Each subscriber is only a position in the journal, so a slow one holds up nobody."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import cached_property
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

from controller.api.audience import details_by_player, for_player, for_staff, for_witness, table_for
from controller.journal.reader import reading
from controller.journal.records import Record
from controller.table.events import PLAYER, WITNESS, Actor, Event, Reply

RECENT_RECORDS = 256  # kept in memory; a subscriber further behind reads the journal
RECORDS_A_READ = 64
KEEP_ALIVE_SECONDS = 10
# Bets alone are sent on this much later, together, so that a flood of them does not hold up `bets_closed`.
GATHER_SECONDS = 0.25


class _Entry:
    """A record, and the work on it that its subscribers share."""

    def __init__(self, record: Record, journal_id: str) -> None:
        self._record = record
        self._journal_id = journal_id
        self._staff_frames: dict[tuple[str, bool], bytes] = {}

    def frame(self, actor: Actor, detail: bool) -> bytes:
        if actor.role == PLAYER:
            return self._encode(for_player(self._record, actor.name, self._details))
        if actor.role == WITNESS:
            return self._encode(for_witness(self._record))
        audience = (actor.role, detail)
        if audience not in self._staff_frames:
            self._staff_frames[audience] = self._encode(for_staff(self._record, *audience))
        return self._staff_frames[audience]

    @cached_property
    def _details(self) -> dict[str, Event]:
        return details_by_player(self._record)

    def _encode(self, event: Event | None) -> bytes:
        if event is None:
            return b""
        return b"id: %d\ndata: %s\n\n" % (event["seq"], to_json({**event, "journal_id": self._journal_id}))


class EventHub:
    """The table loop calls `publish`, `show` and `close`. All else runs on the API's thread."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, journal_path: Path, journal_id: str, head: int
    ) -> None:
        self.head = head
        self._loop = loop
        self._journal_path = journal_path
        self._journal_id = journal_id
        self._recent: deque[_Entry] = deque(maxlen=RECENT_RECORDS)
        self._table_frame = self._witness_frame = b""
        self._sleepers: dict[
            asyncio.Event, bool
        ] = {}  # each subscriber's alarm, and whether it wants the table
        self._closed = False
        self._gathering: asyncio.TimerHandle | None = None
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
        table_frame = b""
        try:
            yield b"retry: 1000\n\n"
            while still_known():
                alarm.clear()
                entries = await self._entries_after(after)
                parts = [entry.frame(actor, detail) for entry in entries]
                after += len(entries)
                if after >= self.head and with_table and table_frame is not self._table_frame:
                    table_frame = self._table_frame
                    parts.append(self._witness_frame if actor.role == WITNESS else table_frame)
                yield b"".join(parts) or b":\n\n"
                if after >= self.head:
                    if self._closed:
                        break
                    await alarm.wait()
        finally:
            del self._sleepers[alarm]

    async def _entries_after(self, seq: int) -> list[_Entry]:
        first = len(self._recent) - (self.head - seq)
        if first >= 0:
            return list(islice(self._recent, first, first + RECORDS_A_READ))
        return await asyncio.to_thread(self._read_journal, seq, min(RECORDS_A_READ, self.head - seq))

    def _read_journal(self, seq: int, limit: int) -> list[_Entry]:
        with reading(self._journal_path) as journal:
            return [_Entry(record, self._journal_id) for record in journal.records_after(seq, limit)]

    def _add(self, records: list[Record]) -> None:
        self._recent.extend(_Entry(record, self._journal_id) for record in records)
        self.head = records[-1].seq
        if any(record.event["type"] != "bets_accepted" for record in records):
            self._wake_all()
        elif self._gathering is None:
            self._gathering = self._loop.call_later(GATHER_SECONDS, self._wake_all)

    def _set_table(self, view: Reply) -> None:
        self._table_frame = b"event: table\ndata: %s\n\n" % to_json(view)
        self._witness_frame = b"event: table\ndata: %s\n\n" % to_json(table_for(WITNESS, view))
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
        if self._gathering:
            self._gathering.cancel()
            self._gathering = None
        for alarm in self._sleepers:
            alarm.set()
