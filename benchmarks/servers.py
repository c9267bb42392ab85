"""`python -m benchmarks.servers` puts uvicorn and Granian under a crowd, around the same trivial application.

Each player holds a stream and sends five small requests, one after another. Then all streams are told.
"""

import asyncio
import multiprocessing
import os
import resource
import socket
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvloop

REQUESTS_EACH = 5
_waiting: list[asyncio.Future[None]] = []


async def application(scope: Any, receive: Any, send: Callable[[Any], Awaitable[None]]) -> None:
    if scope["path"] == "/stream":
        headers = [(b"content-type", b"text/event-stream")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        while True:
            await send({"type": "http.response.body", "body": b"data: done\n\n", "more_body": True})
            _waiting.append(news := asyncio.get_running_loop().create_future())
            await news
    await receive()
    while scope["path"] == "/tell" and _waiting:
        _waiting.pop().set_result(None)
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"4")]})
    await send({"type": "http.response.body", "body": b"done"})


async def _uvicorn(port: int) -> None:
    import uvicorn

    options: dict[str, Any] = {"lifespan": "off", "log_level": "error", "timeout_keep_alive": 600}
    await uvicorn.Server(uvicorn.Config(application, port=port, backlog=4096, **options)).serve()


async def _granian(port: int) -> None:
    from granian.constants import HTTPModes, Interfaces
    from granian.server.embed import Server

    options: dict[str, Any] = {"interface": Interfaces.ASGINL, "http": HTTPModes.http1, "log_enabled": False}
    await Server(application, port=port, backlog=4096, backpressure=30_000, **options).serve()


SERVERS = {"uvicorn": _uvicorn, "Granian": _granian}


class Client(asyncio.Protocol):
    """Knows no HTTP, so that the clock measures the server."""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def expect(self, request: bytes = b"") -> asyncio.Future[None]:
        self._answered = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self._answered

    def data_received(self, data: bytes) -> None:
        if b"done" in data:
            self._answered.set_result(None)


def _request(method: str, path: str, body: str = "") -> bytes:
    return f"{method} {path} HTTP/1.1\r\nHost: t\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def _crowd(port: int, players: int, pid: int) -> str:
    loop = asyncio.get_running_loop()
    clients = [(await loop.create_connection(Client, "127.0.0.1", port))[1] for _ in range(2 * players)]
    streams, bettors = clients[:players], clients[players:]
    await asyncio.gather(*(stream.expect(_request("GET", "/stream")) for stream in streams))

    async def bet(client: Client) -> None:
        for _ in range(REQUESTS_EACH):
            await client.expect(_request("POST", "/bet", "x" * 120))

    started, cpu = time.perf_counter(), _cpu_seconds(pid)
    await asyncio.gather(*map(bet, bettors))
    rate = players * REQUESTS_EACH / (time.perf_counter() - started)
    each = (_cpu_seconds(pid) - cpu) / (players * REQUESTS_EACH)
    times = []
    for _ in range(5):
        started, told = time.perf_counter(), [stream.expect() for stream in streams]
        await asyncio.gather(bettors[0].expect(_request("POST", "/tell")), *told)
        times.append(time.perf_counter() - started)
    megabytes = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
    return f"{rate:,.0f} | {each * 1e6:.0f} µs | {sorted(times)[2] * 1000:.0f} ms | {megabytes:.0f} MB"


def _serve(name: str, port: int) -> None:
    uvloop.run(SERVERS[name](port))


def main() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print(
        "| Server | Players | Requests a second | Processor time each | All told | Memory |\n|---|"
        + "--:|" * 5
    )
    for players in (2000, 9000):
        for name in SERVERS:
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            server = multiprocessing.get_context("spawn").Process(target=_serve, args=(name, port))
            server.start()
            time.sleep(2)
            try:
                print(f"| {name} | {players:,} | {uvloop.run(_crowd(port, players, server.pid or 0))} |")
            finally:
                server.kill()


if __name__ == "__main__":
    main()
