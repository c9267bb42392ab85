"""A link so slow that one large message takes longer than the broker is given to answer."""

import asyncio

import pytest

from controller.adapters.nats import broker
from controller.adapters.nats.replica.messages import Label
from controller.adapters.nats.replica.stream import IN_FLIGHT, places_in, replica_stream
from controller.adapters.nats.settings import NatsSection
from tests.support.network.cables import Cables
from tests.support.network.nats import needs_nats

pytestmark = needs_nats

LARGE = b"x" * 250_000
PAYLOADS = [b"small", LARGE, b"small", LARGE, *[b"small"] * (IN_FLIGHT - 4)]


def on_replica(urls, work):
    async def run():
        async with replica_stream(NatsSection(servers=urls), "one", "test") as stream:
            await stream.make()
            return await work(stream)

    return asyncio.run(run())


async def write_at_once(stream):
    label = Label(owner="here")
    await asyncio.gather(*(stream.write(place, label, each) for place, each in enumerate(PAYLOADS, 1)))


async def read_all(stream):
    places = places_in(await stream.info())
    return [message.payload async for group in stream.read(places) for message in group]


def hurried(work, monkeypatch):
    """Shortens the wait for an answer once the connection is made, so that the test need not be long."""

    def run(stream):
        monkeypatch.setattr(broker, "ANSWER_SECONDS", 0.3)
        return work(stream)

    return run


def test_the_replica_is_written_and_read_over_a_slow_link(server, monkeypatch):
    with Cables([server.url], bytes_a_second=400_000) as cables:
        with monkeypatch.context() as patch:
            on_replica(cables.urls, hurried(write_at_once, patch))
        assert on_replica(cables.urls, hurried(read_all, monkeypatch)) == PAYLOADS


def test_large_messages_are_asked_for_one_at_a_time(server):
    async def read_counting(stream):
        for place in range(1, 5):
            await stream.write(place, Label(owner="here"), LARGE)
        stats = stream.broker.client.stats
        before = stats["out_msgs"]
        return [stats["out_msgs"] - before async for group in stream.read(range(1, 5)) if group]

    assert on_replica([server.url], read_counting) == [1, 2, 3, 4]


def test_a_link_that_carries_nothing_is_still_given_up(server, monkeypatch):
    with Cables([server.url]) as cables:

        def write_into_a_cut(stream):
            cables.cut()
            return stream.write(1, Label(owner="here"), b"small")

        with pytest.raises(broker.BrokerError, match="no answer in"):
            on_replica(cables.urls, hurried(write_into_a_cut, monkeypatch))
