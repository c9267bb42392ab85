"""One table's replica on the broker: writing to it, finding its end, and reading it.

The broker stores a message only at the place that its writer expects, so a claim by another machine makes the
next write fail. Messages that were already on their way behind that one may still find their places. These
strays count for nothing: a reader passes over any message whose term is older than one that came before it.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec.structs import replace
from nats.js.api import DiscardPolicy, Header, StreamConfig, StreamInfo
from nats.js.errors import APIError, NotFoundError

from controller.adapters.nats.broker import Broker, BrokerError, connected
from controller.adapters.nats.messages import ENVELOPE_BYTES, token_for
from controller.adapters.nats.replica.messages import BATCH_BYTES, Label, Message, ReplicaError
from controller.adapters.nats.settings import NatsSection

# The most messages that a writer has on their way. So strays lie less than this far behind a claim.
# Readers rely on it, which makes it part of the stored format.
IN_FLIGHT = 8
READS_AT_ONCE = 48  # of a megabyte at most, which stays within what a broker buffers for a client
TURN_SECONDS = 0.001  # for a reader's other tasks, since verifying a batch takes long
MOST_BYTES = 500_000  # in one message
_WRONG_LAST_SEQUENCE = (10071, 10164)  # JetStream's codes


class SequenceConflict(BrokerError):
    """Another message took the place."""


class ReplicaStream:
    def __init__(self, broker: Broker, section: NatsSection, table_id: str) -> None:
        self.broker = broker
        self.name = f"{section.stream}_REPLICA_{token_for(table_id)}"
        root = _root(section, table_id)
        self._records, self._takeovers, self.spares = f"{root}.records", f"{root}.takeover", f"{root}.spare"
        self._copies = section.replicas

    async def info(self) -> StreamInfo:
        try:
            return await self.broker.jetstream.stream_info(self.name)
        except NotFoundError:
            raise ReplicaError(
                f"the broker has no stream {self.name}: this table has not run with nats.replica on, "
                "or table.id or nats.stream differs from the table's."
            ) from None

    # Writing

    async def make(self) -> int:
        """Makes the stream if it is not there. Returns the room for records in one message."""
        info = await self.broker.stream(
            StreamConfig(
                name=self.name,
                subjects=[self._records, self._takeovers],
                num_replicas=self._copies,
                discard=DiscardPolicy.NEW,
                deny_delete=True,
            )
        )
        limits = (MOST_BYTES, self.broker.client.max_payload, info.config.max_msg_size or 0)
        return max(256, min(limit for limit in limits if limit > 0) - ENVELOPE_BYTES)

    async def write(self, place: int, label: Label, payload: bytes = b"") -> None:
        expected = {Header.EXPECTED_LAST_SEQUENCE.value: str(place - 1)}
        if await self._publish(self._records, label, payload, expected) != place:
            raise SequenceConflict(f"the broker stored a message of {self.name} out of its place")

    async def take_over(self, owner: str, last_takeover: int) -> int:
        """Writes a takeover on its own subject, so that it races only other takeovers, not a busy table."""
        expected = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(last_takeover)}
        return await self._publish(self._takeovers, Label(kind="takeover", owner=owner), b"", expected)

    async def _publish(self, subject: str, label: Label, payload: bytes, headers: dict[str, str]) -> int:
        data = b"%s\n%s" % (msgspec.json.encode(label), payload)
        try:
            return (await self.broker.publish(subject, data, headers)).seq
        except APIError as error:
            if error.err_code in _WRONG_LAST_SEQUENCE:
                raise SequenceConflict(
                    f"{self.name} has a message that this machine did not expect"
                ) from None
            raise

    # Reading

    async def takeover(self, after: int | None = None) -> Message | None:
        """The last one, or the first after that place."""
        raw = await self.broker.message(self.name, self._takeovers, None if after is None else after + 1)
        return Message.parse(raw.seq or 0, raw.data or b"") if raw else None

    async def end(self, places: range) -> Label | None:
        """Who owns the replica, and what it holds, as of the last of these places."""
        if not places:
            return None
        recent = await self.messages(places[-IN_FLIGHT:])
        place, label, _ = max(recent, key=lambda message: (message.label.term, message.place))
        if label.kind != "takeover":
            return label
        before = await self.end(range(places.start, place)) or label
        return replace(before, kind="takeover", owner=label.owner, term=place)

    async def messages(self, places: range) -> list[Message]:
        return [await self._message(place) for place in places]

    async def _message(self, place: int) -> Message:
        raw = await self.broker.message(self.name, seq=place)
        if raw is None:
            raise BrokerError(f"the broker does not have message {place} of {self.name}")
        return Message.parse(place, raw.data or b"")

    async def _groups(self, places: range) -> AsyncIterator[list[Message]]:
        """Asks for small messages many at a time, and for large ones singly.

        A broker drops a client that has asked for more than its link soon carries. Each reading begins
        with one message, so one that was dropped gets further at the next try.
        """
        count = 1
        while places:
            asked, places = map(self._message, places[:count]), places[count:]
            group = []
            for answer in await asyncio.gather(*asked, return_exceptions=True):
                if isinstance(answer, BaseException):
                    raise answer
                group.append(answer)
            yield group
            largest = max(1, *(len(message.payload) for message in group))
            count = max(1, min(2 * count, READS_AT_ONCE, BATCH_BYTES // largest))

    async def read(self, places: range, term: int = 0) -> AsyncIterator[list[Message]]:
        """Yields valid messages in groups, with their parts joined. `term` is the previous message's."""
        parts: list[bytes] = []
        async for group in self._groups(places):
            whole, size = [], 0
            for place, label, payload in group:
                if label.term < term:
                    continue
                term = label.term
                if label.part == 1:
                    parts = []
                parts.append(payload)
                if label.part == label.parts == len(parts):  # or its start has expired
                    whole.append(Message(place, label, b"".join(parts)))
                if (size := size + len(payload)) >= BATCH_BYTES:
                    yield whole
                    await asyncio.sleep(TURN_SECONDS)
                    whole, size = [], 0
            yield whole


def places_in(info: StreamInfo) -> range:
    state = info.state
    return range(state.first_seq if state.messages else state.last_seq + 1, state.last_seq + 1)


def _root(section: NatsSection, table_id: str) -> str:
    return f"{section.subject_prefix}_replica.{token_for(table_id)}"


@asynccontextmanager
async def replica_stream(section: NatsSection, table_id: str, role: str) -> AsyncIterator[ReplicaStream]:
    """Replies hold records, so they do not go to `_INBOX`, on which most of a broker's users may listen."""
    async with connected(
        section, f"tableside {table_id} {role}", f"{_root(section, table_id)}.inbox"
    ) as broker:
        yield ReplicaStream(broker, section, table_id)
