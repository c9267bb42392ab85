"""A wallet that costs next to nothing, since it shares the cores with what is measured.

It keeps its books in memory, checks no signature, refuses nothing and knows next to no HTTP.
"""

import asyncio
import ctypes
import gc
import multiprocessing
import secrets
import socket
import time
from collections import Counter
from pathlib import Path
from typing import Any, Self

import aiohttp
import msgspec
import uvloop

OPENING_BALANCE = 10**9
STATEMENT_PAGE = 1000
_REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s"


class Dials(ctypes.Structure):
    """Memory that the wallet's process shares with the benchmark."""

    _fields_ = (
        ("delay", ctypes.c_double),
        ("tells_balance", ctypes.c_bool),
        ("calls", ctypes.c_long),
        ("payouts", ctypes.c_long),
        ("cpu_seconds", ctypes.c_double),
    )


class _Books:
    def __init__(self, dials: Dials) -> None:
        self.dials, self._won = dials, Counter[str]()
        self._entries: list[dict[str, Any]] = []

    def answer(self, call: str, asked: dict[str, Any]) -> dict[str, Any]:
        self.dials.calls += 1
        self.dials.cpu_seconds = time.process_time()
        if call == "statement":
            first = int(asked["after"] or 0)
            page = self._entries[first : first + STATEMENT_PAGE]
            return {"transactions": page, "next": str(first + len(page)) if page else None}
        if call in ("debit", "credit"):
            self._entries.append(asked | {"call": call})
            self._won[asked["player"]] += asked["amount"] if call == "credit" else -asked["amount"]
            self.dials.payouts += asked["kind"] == "payout"
        field = "balance_after" if call == "debit" and self.dials.tells_balance else "balance"
        return {field: OPENING_BALANCE + self._won[asked["player"]]}


class _Connection(asyncio.Protocol):
    def __init__(self, books: _Books) -> None:
        self._books, self._unread = books, b""

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if data.endswith(b"}"):
            (head, _, body), self._unread = self._unread.partition(b"\r\n\r\n"), b""
            call, asked = head.split(maxsplit=2)[1][1:].decode(), msgspec.json.decode(body)
            asyncio.get_running_loop().call_later(self._books.dials.delay, self._answer, call, asked)

    def _answer(self, call: str, asked: dict[str, Any]) -> None:
        reply = msgspec.json.encode({"id": asked["id"], "status": "ok", **self._books.answer(call, asked)})
        if not self._transport.is_closing():
            self._transport.write(_REPLY % (len(reply), reply))


def _run(listener: socket.socket, dials: Dials) -> None:
    async def serve() -> None:
        books, loop = _Books(dials), asyncio.get_running_loop()
        await (
            await loop.create_server(lambda: _Connection(books), sock=listener, backlog=4096)
        ).serve_forever()

    gc.disable()
    uvloop.run(serve())


class BareWallet:
    """Runs in a process of its own, for the length of a `with` block."""

    def __init__(self, folder: Path) -> None:
        self.secret_path = folder / "wallet.secret"
        self.secret_path.write_text(secrets.token_urlsafe(32))

    def __enter__(self) -> Self:
        processes = multiprocessing.get_context("spawn")
        self.dials = processes.RawValue(Dials, 0, True)
        with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._process = processes.Process(target=_run, args=(listener, self.dials))
            self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.join()

    async def bare_calls(self, count: int, at_once: int) -> float:
        """The floor: seconds for a plain aiohttp client to make so many calls, and record none."""

        async def call_in_turn() -> None:
            for _ in calls:
                async with http.post(f"{self.url}/balance", data=b'{"id": "", "player": ""}') as reply:
                    await reply.read()

        calls, started = iter(range(count)), time.perf_counter()
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            await asyncio.gather(*(call_in_turn() for _ in range(at_once)))
            return time.perf_counter() - started
