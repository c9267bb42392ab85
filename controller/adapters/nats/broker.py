"""One connection to the broker. It never reconnects or buffers: its user starts again from the stream."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from nats.aio.client import Client
from nats.errors import ConnectionClosedError, NoRespondersError
from nats.errors import Error as NatsError
from nats.js import JetStreamContext
from nats.js.api import PubAck, RawStreamMsg, StreamConfig, StreamInfo
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError, ServiceUnavailableError

from controller.adapters.nats.settings import NatsSection, connection_options
from drivers.errors import UserError

ANSWER_SECONDS = 5
SLOWEST_BYTES_A_SECOND = 32_000  # a message that travels more slowly is taken for lost
_CHECK_SECONDS = 0.25
_UNHURRIED_SECONDS = 3600  # for requests that `Broker._transfer` times
_NO_MESSAGE = 10037  # JetStream's code; a missing stream is a 404 too

Answer = TypeVar("Answer")


class BrokerError(UserError):
    """The broker cannot be reached, or refuses."""


class Broker:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.jetstream: JetStreamContext = client.jetstream(timeout=ANSWER_SECONDS)
        self._sizes: dict[asyncio.Future[Any], int] = {}  # of the transfers under way
        self._answered_at = 0.0

    async def stream(self, wanted: StreamConfig) -> StreamInfo:
        """Makes the stream if it is not there. One that is, stays as its owner set it up."""
        try:
            return await self.jetstream.stream_info(str(wanted.name))
        except NotFoundError:
            return await self.jetstream.add_stream(wanted)

    async def publish(
        self, subject: str, data: bytes, headers: dict[str, str], stream: str | None = None
    ) -> PubAck:
        request = self.jetstream.publish(
            subject, data, timeout=_UNHURRIED_SECONDS, stream=stream, headers=headers
        )
        return await self._transfer(request, len(data))

    async def message(
        self, stream: str, subject: str | None = None, seq: int | None = None
    ) -> RawStreamMsg | None:
        """The message at `seq`, or the subject's last, or with both the subject's first from `seq` on."""
        unhurried = self.client.jetstream(timeout=_UNHURRIED_SECONDS)
        request = unhurried.get_msg(stream, seq, subject, next=bool(subject and seq))
        try:
            return await self._transfer(request, self.client.max_payload * 4 // 3)  # it comes in base64
        except NotFoundError as error:
            if error.err_code == _NO_MESSAGE:
                return None
            raise

    async def _transfer(self, request: Awaitable[Answer], most_bytes: int) -> Answer:
        """Waits for as long as answers keep coming, since requests queue behind each other on a slow link."""
        answer, asked_at = asyncio.ensure_future(request), time.monotonic()
        self._sizes[answer] = most_bytes
        try:
            await asyncio.wait([answer], timeout=_CHECK_SECONDS)
            while not answer.done():
                if self.client.is_closed:
                    raise ConnectionClosedError
                allowed = ANSWER_SECONDS + max(self._sizes.values()) / SLOWEST_BYTES_A_SECOND
                if time.monotonic() > max(asked_at, self._answered_at) + allowed:
                    raise TimeoutError(f"no answer in {allowed:.0f} s")
                await asyncio.wait([answer], timeout=_CHECK_SECONDS)
            self._answered_at = time.monotonic()
            return answer.result()
        finally:
            answer.cancel()
            del self._sizes[answer]


@asynccontextmanager
async def connected(section: NatsSection, name: str, inbox: str = "_INBOX") -> AsyncIterator[Broker]:
    """Connects to one of the servers. Whatever goes wrong with it inside the block becomes a BrokerError."""
    options = connection_options(section)
    complaints: list[Exception] = []  # the server's own words, which reach no caller otherwise

    async def note(error: Exception) -> None:
        complaints[:] = [error]

    failures = []
    for server in random.sample(section.servers, len(section.servers)):
        client, entered = Client(), False
        complaints.clear()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await client.connect(
                    server,
                    name=name,
                    inbox_prefix=inbox,
                    error_cb=note,
                    allow_reconnect=False,
                    max_reconnect_attempts=1,
                    reconnect_time_wait=0,
                    connect_timeout=ANSWER_SECONDS,
                    **options,
                )
            entered = True
            yield Broker(client)
            return
        except (NatsError, OSError, UnicodeError) as error:
            cause = error if isinstance(error, APIError) or not complaints else complaints[0]
            failures.append(f"{server}: {_explain(cause)}")
            if entered:
                raise BrokerError(f"the broker at {failures[-1]}") from None
        finally:
            with suppress(Exception):  # nats-py raises all sorts for a connection that was never whole
                await asyncio.wait_for(client.close(), 1)
    raise BrokerError(f"no broker can be reached: {'; '.join(sorted(failures))}")


def _explain(error: Exception) -> str:
    if isinstance(error, NotFoundError):
        return f"{error.description}: no table has published to it yet, or nats.stream is wrong"
    if isinstance(error, APIError) and error.description:
        return error.description
    if isinstance(error, NoRespondersError | NoStreamResponseError | ServiceUnavailableError):
        return "no stream answers: JetStream is off, has no leader, or the stream lacks this subject"
    if isinstance(error, TimeoutError) and not error.args:
        return f"no answer in {ANSWER_SECONDS} s"
    return str(error).removeprefix("nats: ") or type(error).__name__
