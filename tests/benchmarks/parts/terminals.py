"""2,000 terminals load at once, in mid-round. Each player has five bets in it, and in each of the last nine.

Each opens a connection, asks in turn for the page and for all that a real terminal reads, and opens a second
connection for its stream, until the first view. At a first visit it also fetches every file. The floor is a
bare server that sends the same replies from memory. A figure is the median of three loads.
"""

import asyncio
import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from drivers.readings import Landed
from tests.benchmarks import bare_server, terminals, workload
from tests.benchmarks.crowd import BETS_EACH, ROUNDS, run, seated
from tests.benchmarks.crowd_clients import Front
from tests.benchmarks.rig import BenchTable, Bettor
from tests.benchmarks.rows import Folders, Row, against, timed

TERMINALS = 2000
TARGET_SECONDS = 2

_LENGTH = re.compile(rb"Content-Length: (\d+)")


def rows(folder: Folders) -> Iterator[Row]:
    yield from run(_measure(folder()))


async def _measure(folder: Path) -> list[Row]:
    measured = []
    async with seated(BenchTable(folder), TERMINALS) as crowd:
        crowd.leave()
        _play_up_to_mid_round(crowd.table)
        for visit, files in (("again", []), ("for the first time", terminals.files(crowd.table.http))):
            scripts = [
                [
                    crowd.front.request(f"GET {path}", token, header="Accept-Encoding: gzip\r\n")
                    for path in (terminals.PAGE, *files, *terminals.api_requests(name))
                ]
                for name, token in crowd.tokens.items()
            ]
            replies = await (first := _Terminal(crowd.front)).load(scripts[0])
            first.close()
            canned = {
                request.split()[1]: reply
                for script in scripts
                for request, reply in zip(script, replies, strict=True)
            }
            with bare_server.started(bare_server.Canned, canned) as address:
                floor = await _load_all(Front(*address), scripts)
            ours = await _load_all(crowd.front, scripts)
            works = (
                f"{TERMINALS:,} terminals load {visit}: all can bet, after {len(replies) - 1} requests each",
                "And all have read their last rounds, with none refused",
            )
            for work, seconds, bare in zip(works, ours, floor, strict=True):
                target = timed(work, seconds, TARGET_SECONDS)[3]
                measured.append((*against(work, seconds, bare, "times bare")[:3], target))
    return measured


def _play_up_to_mid_round(table: BenchTable) -> None:
    table.open()
    bettor, bets = Bettor(table), TERMINALS * BETS_EACH
    for number in range(1, terminals.ROUNDS_READ + 1):
        if number > 1:
            table.hand.spin()
            table.hand.write(table.hand.run_up_to(Landed))
            table.hand.rest()
        table.wait_for("betting", number)
        if (
            sum(bettor.send(Bettor.body(number, batch)) for batch in workload.batches(str(number), bets))
            != bets
        ):
            raise RuntimeError("not every bet was accepted")


async def _load_all(front: Front, scripts: list[list[bytes]]) -> list[float]:
    """Seconds until every terminal has its account, and until every one has its last rounds too."""
    times = []
    for _ in range(ROUNDS):
        await asyncio.sleep(0.5)  # for the server to close the last connections
        crowd, started = [_Terminal(front) for _ in scripts], time.perf_counter()
        await asyncio.gather(*map(_Terminal.load, crowd, scripts))
        times.append([max(each.answered_at[step] for each in crowd) - started for step in (-2, -1)])
        for terminal in crowd:
            terminal.close()
    return [median(each) for each in zip(*times, strict=True)]


class _Terminal:
    def __init__(self, front: Front) -> None:
        self._front = front
        self._connections: list[asyncio.StreamWriter] = []
        self.answered_at: list[float] = []

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection(self._front.host, self._front.port)
        self._connections.append(writer)
        return reader, writer

    async def load(self, script: list[bytes]) -> list[bytes]:
        """Returns the replies."""
        for_reads, replies, stream = await self._connect(), [], terminals.STREAM.encode()
        for request in script:
            reader, writer = await self._connect() if stream in request else for_reads
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(f"{request!r} was answered with {head!r}")
            length = _LENGTH.search(head)
            body = await (reader.readexactly(int(length[1])) if length else reader.readuntil(b"}\n\n"))
            replies.append(head + body)
            self.answered_at.append(time.perf_counter())
        return replies

    def close(self) -> None:
        for connection in self._connections:
            connection.transport.abort()
