"""Wakes each subscriber for what concerns it, so that the work grows with players plus records."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import msgspec

from controller.adapters.http import limits
from controller.adapters.http.stream.frames import Audience, FrameList, Frames
from controller.core.actors import STAFF
from controller.core.events import BetsAccepted
from controller.core.round.views import differ_only_in_time, table_for
from controller.journal.records import Record
from controller.runtime.channel import RemoteTable

KEEP_ALIVE_SECONDS = 10
# Bets are sent on this much later, together, so that a flood of them does not hold up `bets_closed`.
GATHER_SECONDS, GATHER_SECONDS_A_SUBSCRIBER, MOST_GATHER_SECONDS = 0.25, 0.0005, 2
VIEWS_A_SECOND = 4
# A pulse is a view in which only the time is new. A crowd gets fewer, as they would outweigh its bets.
PULSES_A_SECOND, MOST_PULSE_SECONDS = 1000, 4
FEW = 16  # subscribers, who can all be woken for every record
WOKEN_A_TURN = 256  # of a crowd. Between two turns the loop serves everybody else
RECORDS_A_TURN, LARGE_RECORD_BYTES = 500, 10_000
OLD_RECORDS_SEARCHED, OLD_RECORDS_READ = 20_000, 64  # for one write


@dataclass(slots=True, eq=False)
class Subscriber:
    """One open stream. Only its place in the journal is kept, so a slow reader holds up nobody."""

    role: str
    player: str  # or empty
    audience: Audience
    seq: int
    wants_table: bool
    view_sent: object = None
    woken: bool = False  # since it last read, or it has not read all
    sleep: asyncio.Future[None] | None = None

    def wake(self) -> None:
        self.woken = True
        if self.sleep and not self.sleep.done():
            self.sleep.set_result(None)


class _Group:
    """The subscribers of one audience."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames
        self.everyone: dict[Subscriber, None] = {}
        self.by_player: dict[str, list[Subscriber]] = {}
        self.reaching_back: asyncio.Task[None] | None = None
        self.pulse_seconds = self._pulses_to_wait = 1

    def is_due(self, only_a_pulse: bool) -> bool:
        """Returns True if this group should be sent the table's new view. One comes at least every second."""
        self._pulses_to_wait -= 1
        if only_a_pulse and self._pulses_to_wait > 0:
            return False
        seconds = math.ceil(len(self.everyone) / PULSES_A_SECOND)
        self.pulse_seconds = self._pulses_to_wait = min(max(1, seconds), MOST_PULSE_SECONDS)
        return True


class EventHub:
    def __init__(self, table: RemoteTable) -> None:
        self._table = table
        self._groups: dict[Audience, _Group] = {}
        self._view = table.view
        self._view_frames: dict[tuple[str, int], bytes] = {}
        self._views_taken: deque[float] = deque([0.0] * VIEWS_A_SECOND, maxlen=VIEWS_A_SECOND)
        self._due: dict[Subscriber, None] = {}
        self._gathered: dict[Subscriber, None] = {}
        self._gathered_groups: set[_Group] = set()
        self._timers: set[Callable[[], None]] = set()
        self._old_reads = asyncio.Semaphore(2)
        table.watchers.append(self._take_update)

    def has_ended_for(self, subscriber: Subscriber) -> bool:
        return self._table.stopped.is_set() and subscriber.seq == self._table.feed.head

    @contextmanager
    def subscription(self, subscriber: Subscriber) -> Iterator[None]:
        audience, player = subscriber.audience, subscriber.player
        if audience not in self._groups:
            self._groups[audience] = _Group(self._new_frames(audience, self._table.feed.head))
        group = self._groups[audience]
        group.everyone[subscriber] = None
        group.by_player.setdefault(player, []).append(subscriber)
        self._once_in(KEEP_ALIVE_SECONDS, self._keep_alive)
        try:
            yield
        finally:
            del group.everyone[subscriber]
            group.by_player[player].remove(subscriber)
            if not group.by_player[player]:
                del group.by_player[player]

    def _new_frames(self, audience: Audience, start: int, only: str | None = None) -> Frames:
        return Frames(audience, self._view["journal_id"], start, only)

    # Reading

    async def read(self, subscriber: Subscriber) -> bytes:
        """Moves the subscriber on, and returns what it is to be sent for that."""
        group = self._groups[subscriber.audience]
        if subscriber.seq < group.frames.start:
            lane, subscriber.seq = await self._read_old(group, subscriber)
        else:
            lane, subscriber.seq = group.frames.after(subscriber.seq, subscriber.player)
        parts = [frame for _, frame in lane]
        caught_up = subscriber.seq == group.frames.end
        if caught_up and subscriber.wants_table and subscriber.view_sent is not self._view:
            subscriber.view_sent = self._view
            parts.append(self._view_frame(subscriber.role, group.pulse_seconds))
        subscriber.woken = not caught_up
        self._due.pop(subscriber, None)
        self._gathered.pop(subscriber, None)
        return b"".join(parts)

    def _view_frame(self, role: str, pulse_seconds: int) -> bytes:
        key = role, pulse_seconds
        if key not in self._view_frames:
            pulse = b"pulse: %d\n" % pulse_seconds if pulse_seconds > 1 else b""
            data = msgspec.json.encode(table_for(role, self._view))
            self._view_frames[key] = b"event: table\n%sdata: %s\n\n" % (pulse, data)
        return self._view_frames[key]

    async def _read_old(self, group: _Group, subscriber: Subscriber) -> tuple[FrameList, int]:
        if group.reaching_back is None:
            group.reaching_back = asyncio.create_task(self._reach_back(group, subscriber.audience))
        try:
            await asyncio.shield(group.reaching_back)
        except Exception:
            group.reaching_back = None
            raise
        frames = group.frames
        if subscriber.seq < frames.start:
            async with self._old_reads:
                frames = await asyncio.to_thread(self._search_journal, subscriber, frames.start)
        return frames.after(subscriber.seq, subscriber.player)

    async def _reach_back(self, group: _Group, audience: Audience) -> None:
        """Loads the last rounds' frames once for all who reconnect. On a thread it would be far slower."""
        with self._table.feed.reading() as journal:
            start = journal.start_of_recent(limits.ROUNDS_KEPT, limits.MAX_FRAME_BYTES // 2)
        if start < group.frames.start:
            frames, cursor = self._new_frames(audience, start), self._table.feed.follow(start)
            while cursor.lag:
                await asyncio.sleep(0)
                for record in cursor.read(RECORDS_A_TURN):
                    frames.add(record)
                    if len(record.body) > LARGE_RECORD_BYTES:
                        await asyncio.sleep(0)
                frames.trim()
            group.frames = frames

    def _search_journal(self, subscriber: Subscriber, until: int) -> Frames:
        """Reads frames from the journal for a subscriber who is behind those kept in memory."""
        after, frames = (
            subscriber.seq,
            self._new_frames(subscriber.audience, subscriber.seq, subscriber.player),
        )
        until = min(until, after + OLD_RECORDS_SEARCHED)
        with self._table.feed.reading() as journal:
            if subscriber.audience.role not in STAFF:
                records = journal.records_concerning(subscriber.player, after, until, OLD_RECORDS_READ)
            else:
                records = journal.records_between(after, min(until, after + OLD_RECORDS_READ))
        for record in records:
            frames.add(record)
        if len(records) < OLD_RECORDS_READ:
            frames.end = until
        return frames

    # Waking

    def _take_update(self, records: Sequence[Record]) -> None:
        for group in sorted(self._groups.values(), key=lambda group: len(group.everyone)):
            wake_all = self._table.stopped.is_set()
            for record in records:
                players, can_wait = group.frames.add(record), isinstance(record.event, BetsAccepted)
                if players is None:
                    if can_wait or (len(group.everyone) > FEW and not record.event.public):
                        self._gathered_groups.add(group)
                    else:
                        wake_all = True
                for player in players or ():
                    for subscriber in group.by_player.get(player, ()):
                        if not can_wait:
                            self._due[subscriber] = None
                        elif not (subscriber.wants_table and group.pulse_seconds > 1):  # as a pulse will
                            self._gathered[subscriber] = None
            if wake_all:
                self._wake(group.everyone)
        if self._gathered or self._gathered_groups:
            subscribers = sum(len(group.everyone) for group in self._groups.values())
            seconds = min(GATHER_SECONDS + GATHER_SECONDS_A_SUBSCRIBER * subscribers, MOST_GATHER_SECONDS)
            self._once_in(seconds, self._send_gathered)
        self._take_view()
        self._wake(())

    def wake_users(self) -> None:
        """Wakes every stream but the players', so that each checks whether its token is still valid."""
        for group in self._groups.values():
            self._wake(group.by_player.get("", ()))

    def _take_view(self) -> None:
        if self._view is self._table.view:
            return
        if (too_soon := self._views_taken[0] + 1 - time.monotonic()) > 0:
            self._once_in(too_soon, self._take_view)
            return
        self._views_taken.append(time.monotonic())
        only_a_pulse = differ_only_in_time(self._view, self._table.view)
        self._view, self._view_frames = self._table.view, {}
        for group in self._groups.values():
            if group.is_due(only_a_pulse):
                self._wake([subscriber for subscriber in group.everyone if subscriber.wants_table])
        self._once_in(GATHER_SECONDS, self._trim)

    def _send_gathered(self) -> None:
        gathered, self._gathered = self._gathered, {}
        while self._gathered_groups:
            self._wake(self._gathered_groups.pop().everyone)
        self._wake(gathered)

    def _trim(self) -> None:
        for group in self._groups.values():
            group.frames.trim()

    def _keep_alive(self) -> None:
        self._groups = {audience: group for audience, group in self._groups.items() if group.everyone}
        for group in self._groups.values():
            self._wake([subscriber for subscriber in group.everyone if not subscriber.wants_table])
            self._once_in(KEEP_ALIVE_SECONDS, self._keep_alive)

    def _wake(self, subscribers: Collection[Subscriber]) -> None:
        if len(subscribers) <= WOKEN_A_TURN:
            for subscriber in subscribers:
                subscriber.wake()
        else:
            self._due.update(dict.fromkeys(subscribers))
        if self._due:
            self._once_in(0, self._wake_some)

    def _wake_some(self) -> None:
        for subscriber in list(islice(self._due, WOKEN_A_TURN)):
            del self._due[subscriber]
            subscriber.wake()
        self._wake(())

    def _once_in(self, seconds: float, work: Callable[[], None]) -> None:
        """Schedules `work` after a delay, unless it is scheduled already."""

        def run() -> None:
            self._timers.remove(work)
            work()

        if work not in self._timers:
            self._timers.add(work)
            asyncio.get_running_loop().call_later(seconds, run)
