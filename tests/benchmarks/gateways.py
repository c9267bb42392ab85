"""Servers of the operator's that follow a table through NATS, each for its own share of an audience."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Sequence

from nats.aio.msg import Msg

from controller.adapters.nats.broker import connected
from controller.adapters.nats.messages import seq_of
from controller.adapters.nats.settings import NatsSection


class Gateway:
    def __init__(self) -> None:
        self.seqs: list[int | None] = []
        self.settlements: asyncio.Queue[float] = asyncio.Queue()  # when each came

    async def take(self, message: Msg) -> None:
        self.seqs.append(seq_of(message.headers))
        if b'"type":"round_settled"' in message.data[:100]:
            self.settlements.put_nowait(time.perf_counter())


@contextlib.asynccontextmanager
async def following(servers: Sequence[str], count: int) -> AsyncIterator[list[Gateway]]:
    """They are spread over the servers. At the end, each must have had every event once, and in order."""
    gateways = [Gateway() for _ in range(count)]
    async with contextlib.AsyncExitStack() as connections:
        for number, gateway in enumerate(gateways):
            section = NatsSection(servers=[servers[number % len(servers)]])
            broker = await connections.enter_async_context(connected(section, "gateway"))
            await broker.jetstream.subscribe("tableside.*.*", cb=gateway.take, ordered_consumer=True)
        yield gateways
    if any(gateway.seqs != list(range(1, len(gateway.seqs) + 1)) for gateway in gateways):
        raise RuntimeError("a gateway missed an event, or had one twice")
