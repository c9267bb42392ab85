"""Copies a journal to the stream: in order, one message at a time, from wherever the stream really ends."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from nats.js.api import DiscardPolicy, Header, StreamConfig, StreamInfo

from controller.adapters.nats.bookmark import Bookmark
from controller.adapters.nats.broker import Broker, BrokerError
from controller.adapters.nats.mark import has_aged_out, mark_of, new_description
from controller.adapters.nats.messages import HASH, Message, Subjects, messages_for, seq_of
from controller.adapters.nats.settings import NatsSection
from controller.core.events import JournalRestored
from controller.journal.feed import JournalCursor
from controller.journal.reader import JournalReader, RestoreGeneration
from controller.journal.records import Record
from drivers.errors import UserError

RECORDS_A_READ = 16
REST_PER_CPU_SECOND = 3  # catching up takes at most a quarter of the interpreter's time


class Diverged(UserError):
    """The stream holds a record that this journal does not, under the same journal_id."""


class Relay:
    """Outlives connections. On each, `locate` comes before `publish`."""

    def __init__(
        self,
        section: NatsSection,
        subjects: Subjects,
        journal: JournalReader,
        follow: Callable[[int], JournalCursor],
        journal_id: str,
        bookmark: Bookmark,
    ) -> None:
        self.bookmark = bookmark
        self.published = bookmark.seq if journal.hash_at(bookmark.seq) == bookmark.hash else 0
        self._subjects, self._journal, self._journal_id = subjects, journal, journal_id
        self._follow = follow
        self._wanted = StreamConfig(
            name=subjects.stream,
            subjects=[subjects.all_journals],
            num_replicas=section.replicas,
            discard=DiscardPolicy.NEW,
            deny_delete=True,
            deny_purge=True,
        )
        self._generations: list[
            RestoreGeneration
        ] = []  # newest first; found only if the stream lacks the present one
        self._generation_id = journal_id  # of the record after `published`
        self._part_offset = 0  # how much of that record the stream has in parts
        self._last_on: dict[str, int] = {}  # by subject, the stream's number for its last message
        self._stream_mark = ""
        self._max_bytes = 0

    async def locate(self, broker: Broker) -> None:
        """Asks the stream how far it has got."""
        info = await broker.stream(self._wanted.evolve(description=new_description()))
        limits = (broker.client.max_payload, info.config.max_msg_size or 0)
        self._max_bytes = min(limit for limit in limits if limit > 0)
        # An operator's update may drop the description and put it back, so the last mark seen is kept.
        self._stream_mark = mark_of(info) or self.bookmark.stream_mark or ""
        self._last_on = {}
        if held := await self._last_held(broker, info, self._journal_id):
            if self._journal.hash_at(held[0]) != held[1]:
                raise Diverged(
                    f"the stream's record {held[0]} is not in this journal, so nothing more is published. "
                    "Run `tableside verify --floor`. An older copy must be put back with `tableside restore`."
                )
            self.published, self._generation_id = held[0], self._journal_id
        else:
            self.published, self._generation_id = await self._end_of_earlier_generations(broker, info)
        self._part_offset = await self._parts_held(broker)

    async def _end_of_earlier_generations(self, broker: Broker, info: StreamInfo) -> tuple[int, str]:
        self._generations = self._generations or list(self._journal.restore_generations())
        for generation in self._generations[1:]:
            if generation.last and (held := await self._last_held(broker, info, generation.journal_id)):
                # Where the stream went further or another way, the restore has left that branch behind.
                on_our_way = held[0] < generation.last and self._journal.hash_at(held[0]) == held[1]
                return (held[0] if on_our_way else generation.last), generation.journal_id
        return 0, self._generations[-1].journal_id

    async def _last_held(self, broker: Broker, info: StreamInfo, journal_id: str) -> tuple[int, str] | None:
        subject, saved = self._subjects.events(journal_id), self.bookmark
        last = await broker.message(self._subjects.stream, subject)
        if last is None:
            if saved.journal_id != journal_id or not has_aged_out(saved, info):
                return None
            self._remember(journal_id, saved.seq, saved.hash, saved.stream_seq)
            return saved.seq, saved.hash
        seq = seq_of(last.headers)
        if seq is None or last.headers is None or last.seq is None:
            raise Diverged(
                f"message {last.seq} on {subject} is not from this table, so nothing more is published."
            )
        self._last_on[subject] = last.seq
        self._remember(journal_id, seq, last.headers[HASH], last.seq)
        return seq, last.headers[HASH]

    async def _parts_held(self, broker: Broker) -> int:
        last = await broker.message(self._subjects.stream, self._subjects.parts(self._generation_id))
        if last and last.seq:
            self._last_on[self._subjects.parts(self._generation_id)] = last.seq
            with suppress(ValueError, LookupError, TypeError):
                part = msgspec.json.decode(last.data or b"")
                if part["of"] == self.published + 1:
                    return int(part["offset"]) + len(part["text"])
        return 0

    async def publish(self, broker: Broker, most: int = RECORDS_A_READ) -> None:
        """Publishes the next few records. The read is over before the first of them is sent."""
        started = time.thread_time()
        for record in self._follow(self.published).read(min(most, RECORDS_A_READ)):
            await self._publish_record(broker, record)
        await asyncio.sleep((time.thread_time() - started) * REST_PER_CPU_SECOND)

    async def _publish_record(self, broker: Broker, record: Record) -> None:
        if isinstance(record.event, JournalRestored):
            self._generation_id, self._part_offset = record.event.journal_id, 0
        for message in messages_for(
            record, self._subjects, self._generation_id, self._max_bytes, self._part_offset
        ):
            await self._send(broker, message)
        self.published, self._part_offset = record.seq, 0
        self._remember(
            self._generation_id,
            record.seq,
            record.hash,
            self._last_on[self._subjects.events(self._generation_id)],
        )

    async def _send(self, broker: Broker, message: Message) -> None:
        headers = dict(message.headers)
        # The id stops a repeat for two minutes. This stops one however late it comes, and a gap as well.
        if last := self._last_on.get(message.subject):
            headers[Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value] = str(last)
        answer = await broker.publish(message.subject, message.body, headers, self._subjects.stream)
        if answer.duplicate:
            raise BrokerError("the stream already had a message with this id, so its end is looked up again")
        self._last_on[message.subject] = answer.seq

    def _remember(self, journal_id: str, seq: int, record_hash: str, stream_seq: int) -> None:
        self.bookmark = Bookmark(
            journal_id=journal_id,
            seq=seq,
            hash=record_hash,
            stream_mark=self._stream_mark,
            stream_seq=stream_seq,
        )
