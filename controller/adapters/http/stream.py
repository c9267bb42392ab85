"""The event stream. Each subscriber is only a place in the journal, so a slow one holds up nobody."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import cached_property
from weakref import WeakKeyDictionary

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from controller.adapters.http import limits
from controller.core.actors import PLAYER, STAFF, WITNESS, Actor
from controller.core.audience import Shown, for_players, for_public, for_staff
from controller.core.commands import Reply
from controller.core.events import BetsAccepted, Event
from controller.core.refusal import Refusal
from controller.journal.records import JournalError, Record
from controller.runtime.remote import RemoteTable

KEEP_ALIVE_SECONDS = 10
# Bets alone are sent on this much later, together, so that a flood of them does not hold up `bets_closed`.
GATHER_SECONDS = 0.25


def table_for(role: str, view: Reply) -> Reply:
    """A witness must not learn the sensors' number."""
    return {**view, "reading": None} if role == WITNESS else view


class _Frames:
    """One record's frames, each made once however many subscribers get it."""

    def __init__(self, event: Event, record_hash: str, journal_id: str) -> None:
        self._event, self._hash, self._journal_id = event, record_hash, journal_id
        self._for_staff: dict[tuple[str, bool], bytes] = {}

    def for_actor(self, actor: Actor, detail: bool) -> bytes:
        if actor.role not in STAFF:
            own = self._for_players.get(actor.name) if actor.role == PLAYER else None
            return self._encode(own) if own else self._for_public
        audience = (actor.role, detail)
        if audience not in self._for_staff:
            self._for_staff[audience] = self._encode(for_staff(self._event, *audience) | {"hash": self._hash})
        return self._for_staff[audience]

    @cached_property
    def _for_players(self) -> dict[str, Shown]:
        return for_players(self._event)

    @cached_property
    def _for_public(self) -> bytes:
        shown = for_public(self._event)
        return self._encode(shown) if shown else b""

    def _encode(self, shown: Shown) -> bytes:
        data = msgspec.json.encode(shown | {"journal_id": self._journal_id})
        return b"id: %d\ndata: %s\n\n" % (self._event.seq, data)


class EventHub:
    def __init__(self, table: RemoteTable) -> None:
        self._table = table
        self._news = table.feed.follow(table.feed.head)
        self._frames: WeakKeyDictionary[Record, _Frames] = WeakKeyDictionary()
        self._view = table.view
        self._table_frames: dict[bool, bytes] = {}  # by whether it is for a witness
        self._alarms: dict[asyncio.Event, bool] = {}  # each subscriber's, and whether it wants the table
        self._timer: asyncio.TimerHandle | None = None
        self._gathering = False
        table.on_news = self._take_news

    async def frames(
        self, actor: Actor, after: int, detail: bool, with_table: bool, still_known: Callable[[], bool]
    ) -> AsyncGenerator[bytes, None]:
        tail, alarm, shown = self._table.feed.follow(after), asyncio.Event(), None
        self._alarms[alarm] = with_table
        try:
            yield b"retry: 1000\n\n"
            while still_known():
                alarm.clear()
                records = tail.read_recent()
                if records is None:
                    records = await asyncio.to_thread(tail.read)
                parts = [self._frames_of(record).for_actor(actor, detail) for record in records]
                if with_table and not tail.lag and shown is not self._view:
                    shown = self._view
                    parts.append(self._table_frame(actor.role))
                yield b"".join(parts) or b":\n\n"
                if not tail.lag:
                    if self._table.stopped.is_set():
                        break
                    await alarm.wait()
        finally:
            del self._alarms[alarm]

    def _frames_of(self, record: Record) -> _Frames:
        if record not in self._frames:
            self._frames[record] = _Frames(record.event, record.hash, self._view["journal_id"])
        return self._frames[record]

    def _table_frame(self, role: str) -> bytes:
        if (role == WITNESS) not in self._table_frames:
            data = msgspec.json.encode(table_for(role, self._view))
            self._table_frames[role == WITNESS] = b"event: table\ndata: %s\n\n" % data
        return self._table_frames[role == WITNESS]

    def _take_news(self) -> None:
        records = self._news.read(self._news.lag)
        if self._view is not self._table.view:
            self._view, self._table_frames = self._table.view, {}
            for alarm, wants_table in self._alarms.items():
                if wants_table:
                    alarm.set()
        if (
            self._timer is None
            or self._table.stopped.is_set()
            or not all(isinstance(record.event, BetsAccepted) for record in records)
        ):
            self._wake_all()
        elif records and not self._gathering:
            self._wake_all_in(GATHER_SECONDS, gathering=True)

    def _wake_all(self) -> None:
        self._wake_all_in(KEEP_ALIVE_SECONDS, gathering=False)
        for alarm in self._alarms:
            alarm.set()

    def _wake_all_in(self, seconds: float, gathering: bool) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._gathering = (
            asyncio.get_running_loop().call_later(seconds, self._wake_all),
            gathering,
        )


class EventStream(Response):
    """Ends when its subscriber hangs up, or has long taken nothing."""

    def __init__(self, frames: AsyncGenerator[bytes, None]) -> None:
        super().__init__(
            media_type="text/event-stream", headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        )
        del self.headers["content-length"]
        self._frames = frames

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sending = asyncio.create_task(self._send_frames(send))
        listening = asyncio.create_task(_until_disconnected(receive))
        try:
            await asyncio.wait([sending, listening], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                sending.result()
        finally:
            sending.cancel()
            listening.cancel()

    async def _send_frames(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        with suppress(TimeoutError, Refusal, JournalError):  # it loses nothing if it connects again
            async with aclosing(self._frames) as frames:
                async for frame in frames:
                    async with asyncio.timeout(limits.UNREAD_SECONDS):
                        await send({"type": "http.response.body", "body": frame, "more_body": True})
                await send({"type": "http.response.body", "body": b""})


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
