"""The floor for a crowd: a plain asyncio server that commits waiting bets together, and checks nothing."""

import asyncio
import json
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from tests.benchmarks.floors import durable

_REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s"


class BareServer:
    def __init__(self, path: Path) -> None:
        self._db = durable(path)
        self._db.execute("CREATE TABLE bets (id TEXT PRIMARY KEY, player TEXT, wager TEXT, stake INT)")
        self._rows: list[tuple[object, ...]] = []
        self._committed = asyncio.Event()
        self._streams: list[asyncio.StreamWriter] = []

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while head := await reader.readuntil(b"\r\n\r\n"):
            if head.startswith(b"GET"):
                writer.write(b"HTTP/1.1 200 OK\r\n\r\nretry: 1000\n\n")
                self._streams.append(writer)
                return
            body = json.loads(await reader.readexactly(int(head.rpartition(b"Length:")[2])))
            await self._store(body["bets"][0])
            if head.startswith(b"POST /settle"):
                for number, stream in enumerate(self._streams):
                    stream.write(
                        b"data: %s\n\n" % json.dumps({"type": "round_settled", "paid": number}).encode()
                    )
            reply = json.dumps({"results": [{"id": body["bets"][0]["id"], "status": "accepted"}]}).encode()
            writer.write(_REPLY % (len(reply), reply))

    async def _store(self, bet: dict[str, object]) -> None:
        if not self._rows:
            asyncio.get_running_loop().call_soon(self._commit)
        self._rows.append((bet["id"], bet["player"], bet["on"], bet["stake"]))
        await self._committed.wait()

    def _commit(self) -> None:
        with self._db:
            self._db.executemany("INSERT INTO bets VALUES (?, ?, ?, ?)", self._rows)
        self._committed.set()
        self._rows, self._committed = [], asyncio.Event()


class Canned:
    """The floor for reads: each path has its reply ready."""

    def __init__(self, replies: dict[bytes, bytes]) -> None:
        self._replies = replies

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(EOFError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                writer.write(self._replies[head.split(maxsplit=2)[1]])


@contextmanager
def started(kind: type[BareServer | Canned], argument: Any) -> Iterator[tuple[str, int]]:
    """Runs `kind(argument)` in a process of its own, and gives its address."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        server = multiprocessing.get_context("spawn").Process(target=_run, args=(listener, kind, argument))
        server.start()
        try:
            yield listener.getsockname()
        finally:
            server.kill()
            server.join()


def _run(listener: socket.socket, kind: type[BareServer | Canned], argument: Any) -> None:
    async def serve() -> None:
        server = await asyncio.start_server(kind(argument).serve, sock=listener, backlog=4096)
        await server.serve_forever()

    asyncio.run(serve())
