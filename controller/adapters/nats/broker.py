"""One connection to the broker. It never reconnects or buffers: its user starts again from the stream."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.errors import NoRespondersError
from nats.js import JetStreamContext
from nats.js.api import RawStreamMsg, StreamConfig, StreamInfo
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError, ServiceUnavailableError

from controller.adapters.nats.settings import NatsSection, connection_options
from drivers.errors import UserError

ANSWER_SECONDS = 5
_NO_MESSAGE = 10037  # JetStream's code; a missing stream is a 404 too


class BrokerError(UserError):
    """The broker cannot be reached, or refuses."""


class Broker:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.jetstream: JetStreamContext = client.jetstream(timeout=ANSWER_SECONDS)

    async def stream(self, wanted: StreamConfig) -> StreamInfo:
        """Makes the stream if it is not there. One that is, stays as its owner set it up."""
        try:
            return await self.jetstream.stream_info(str(wanted.name))
        except NotFoundError:
            return await self.jetstream.add_stream(wanted)

    async def message(self, stream: str, subject: str, from_seq: int | None = None) -> RawStreamMsg | None:
        """The subject's last message, or its first from that place in the stream."""
        try:
            return await self.jetstream.get_msg(stream, from_seq, subject, next=from_seq is not None)
        except NotFoundError as error:
            if error.err_code == _NO_MESSAGE:
                return None
            raise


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
    if isinstance(error, TimeoutError):
        return f"no answer in {ANSWER_SECONDS} s"
    return str(error).removeprefix("nats: ") or type(error).__name__
