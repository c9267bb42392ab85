"""Thousands of clients in one process. They know next to no HTTP, so that the clock measures the server."""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json

# What one client asks, a request at a time. It is sent each reply.
Script = Generator[bytes, bytes, None]


class Front(NamedTuple):
    """Where the clients connect."""

    host: str
    port: int
    prefix: str = ""
    tls: ssl.SSLContext | None = None

    def request(self, line: str, token: str, body: object = None, header: str = "") -> bytes:
        line, data = line.replace(" /", f" {self.prefix}/"), b"" if body is None else to_json(body)
        head = f"{line} HTTP/1.1\r\nHost: table\r\nAuthorization: Bearer {token}\r\n{header}"
        return f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data

    async def connect(self, clients: Sequence[asyncio.Protocol], at_once: int = 500) -> None:
        loop = asyncio.get_running_loop()
        for first in range(0, len(clients), at_once):
            await asyncio.gather(
                *(
                    loop.create_connection(lambda client=client: client, self.host, self.port, ssl=self.tls)
                    for client in clients[first : first + at_once]
                )
            )


class Countdown:
    def __init__(self, count: int) -> None:
        self._left, self._done = count, asyncio.get_running_loop().create_future()

    def tick(self) -> None:
        self._left -= 1
        if not self._left:
            self._done.set_result(time.perf_counter())

    async def finished_at(self) -> float:
        return await asyncio.wait_for(self._done, 120)


class Stream(asyncio.Protocol):
    def __init__(self, request: bytes, keep: bool = False) -> None:
        self._request, self._keep = request, keep
        self._awaited: tuple[bytes, Countdown] | None = None
        self._end = b""
        self.received: list[bytes] = []

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(self._request)

    def data_received(self, data: bytes) -> None:
        if self._keep:
            self.received.append(data)
        if self._awaited:
            (mark, countdown), data = self._awaited, self._end + data
            self._end = data[-len(mark) :]
            if mark in data:
                self._awaited, self._end = None, b""
                countdown.tick()

    @staticmethod
    def expect(streams: Sequence["Stream"], mark: bytes) -> Countdown:
        countdown = Countdown(len(streams))
        for stream in streams:
            stream._awaited = mark, countdown
        return countdown


class Pool:
    """Connections that scripts share, as they would behind a proxy. Each script waits for its own replies."""

    def __init__(self, size: int) -> None:
        self.connections = [_Connection(self) for _ in range(size)]
        self._idle = list(self.connections)
        self._ready: deque[tuple[Script, bytes, Countdown]] = deque()
        self.waits: list[tuple[bytes, float]] = []  # each reply's status, and how long it took

    async def run(self, scripts: Sequence[Script], over_seconds: float = 0) -> float:
        """Seconds until all have ended. They start together, or spread evenly."""
        countdown, started = Countdown(len(scripts)), time.perf_counter()
        self.waits = []
        for number, script in enumerate(scripts):
            if (early := started + over_seconds * number / len(scripts) - time.perf_counter()) > 0.001:
                await asyncio.sleep(early)
            self.start(script, countdown)
        return await countdown.finished_at() - started

    def start(self, script: Script, countdown: Countdown) -> None:
        self._ready.append((script, next(script), countdown))
        self._hand_out()

    def answered(self, connection: "_Connection", reply: bytes) -> None:
        assert connection.job
        (script, _, countdown), connection.job = connection.job, None
        self.waits.append((reply[9:12], time.perf_counter() - connection.since))
        self._idle.append(connection)
        try:
            self._ready.append((script, script.send(reply), countdown))
        except StopIteration:
            countdown.tick()
        self._hand_out()

    def lost(self, connection: "_Connection") -> None:
        if connection.job:  # it was sent just as the server closed the connection
            self._ready.append(connection.job)
            self._hand_out()

    def _hand_out(self) -> None:
        while self._ready and self._idle:
            connection = self._idle.pop()
            if not connection.transport.is_closing():  # as one is that has long been idle
                connection.job, connection.since = self._ready.popleft(), time.perf_counter()
                connection.transport.write(connection.job[1])

    def close(self) -> None:
        for connection in self.connections:
            connection.transport.abort()


class _Connection(asyncio.Protocol):
    job: tuple[Script, bytes, Countdown] | None = None
    since: float

    def __init__(self, pool: Pool) -> None:
        self._pool, self._reply = pool, b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def connection_lost(self, error: Exception | None) -> None:
        self._pool.lost(self)

    def data_received(self, data: bytes) -> None:
        self._reply += data
        if data.endswith(b"}") and self._reply.count(b"{") == self._reply.count(b"}"):
            reply, self._reply = self._reply, b""
            self._pool.answered(self, reply)
