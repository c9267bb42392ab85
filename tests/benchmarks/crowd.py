"""A crowd at one table: each player holds a token and a stream, and places five single bets."""

import asyncio
import contextlib
import gc
import itertools
import json
import multiprocessing
import re
import resource
import time
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Generator, Sequence
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import httpx
import uvloop

from controller.core.actors import PLAYER, Actor
from drivers.readings import Landed
from simulators.live import new_id
from tests.benchmarks import bare_server, workload
from tests.benchmarks.crowd_clients import Front, Pool, Script, Stream
from tests.benchmarks.rig import BenchTable

BETS_EACH = 5
BETTING_SECONDS = 15
ROUNDS = 3
MOST_PLAYERS = 10_000
MOST_CONNECTIONS = 4000  # for requests. With the streams, they fit in a limit of 20,000 open files
SETTLED = b"round_settled"


class Round(NamedTuple):
    bet_seconds: float
    told_seconds: float


def _bet(request: bytes, answers: Counter[str]) -> Generator[bytes, bytes, str]:
    refused = re.search(rb'"(?:reason|error)":"(\w+)', (yield request))
    answer = refused[1].decode() if refused else "taken"
    answers[answer] += 1
    return answer


def _bets(requests: Sequence[bytes], answers: Counter[str]) -> Script:
    for request in requests:
        while (yield from _bet(request, answers)) == "busy":
            pass


class Crowd:
    def __init__(self, front: Front, players: int) -> None:
        self.front, self.names = front, workload.player_names(players)
        self.tokens = dict.fromkeys(self.names, "none")
        self.streams: list[Stream] = []
        self.answers: Counter[str] = Counter()
        self.round = 1

    async def connect(self, connections: int = MOST_CONNECTIONS) -> None:
        self.pool = Pool(min(len(self.names), connections))
        await self.front.connect(self.pool.connections)

    async def listen(self, players: int | None = None) -> None:
        tokens = list(self.tokens.values())[:players]
        self.streams = [Stream(self.front.request("GET /v1/events?table=true", token)) for token in tokens]
        listening = Stream.expect(self.streams, b"retry:")
        await self.front.connect(self.streams)
        await listening.finished_at()

    def hang_up(self) -> None:
        for stream in self.streams:
            stream.transport.abort()

    def leave(self) -> None:
        self.hang_up()
        self.pool.close()

    def bet_id(self, name: str, number: int) -> str:
        return f"{Actor(name, PLAYER).id_prefix}{self.round}-{number}"

    def requests(self, as_terminal: bool = False) -> list[list[bytes]]:
        """Each player's first bet is on red."""
        slips = (slip for batch in workload.batches(str(self.round), 10**6) for slip in batch)
        scripts = []
        for name, token in self.tokens.items():
            scripts.append(script := [])
            for number, slip in zip(range(BETS_EACH), slips, strict=False):
                bet = {
                    "id": self.bet_id(name, number),
                    "on": slip["on"] if number else "red",
                    "stake": slip["stake"],
                }
                if as_terminal:
                    change = {"id": bet["id"] + "c", "round": self.round, "player": name, "bets": [bet]}
                    script.append(self.front.request("POST /v1/bet-changes", token, change))
                else:
                    body = {"round": self.round, "bets": [{**bet, "player": name}]}
                    script.append(self.front.request("POST /v1/bets", token, body))
        return scripts

    async def bet(self, scripts: list[list[bytes]], over_seconds: float = 0) -> float:
        self.answers.clear()
        seconds = await self.pool.run([_bets(script, self.answers) for script in scripts], over_seconds)
        if set(self.answers) - {"taken", "busy"}:
            raise RuntimeError(f"not every request was taken: {self.answers}")
        return seconds


async def bare_rounds(folder: Path, players: int, rounds: int) -> list[Round]:
    with bare_server.started(bare_server.BareServer, folder / "bare.db") as address:
        crowd, played = Crowd(Front(*address), players), []
        await crowd.connect()
        await crowd.listen()
        for crowd.round in range(1, rounds + 1):
            bet_seconds = await crowd.bet(crowd.requests())
            await asyncio.sleep(0.5)
            row = {"id": new_id(), "player": "", "on": "", "stake": 0}
            told, started = Stream.expect(crowd.streams, SETTLED), time.perf_counter()
            await crowd.bet([[crowd.front.request("POST /settle", "", {"bets": [row]})]])
            played.append(Round(bet_seconds, await told.finished_at() - started))
    crowd.leave()
    return played


class CrowdedTable(Crowd):
    def __init__(self, table: BenchTable, players: int, front: Front | None = None) -> None:
        super().__init__(front or Front(*table.config.api.listen), players)
        self.table, self.slowest_reply = table, 0.0

    async def seat(self) -> None:
        def seat(name: str) -> Script:
            platform = self.table.tokens["platform"]
            yield self.front.request(
                "POST /v1/buy-ins", platform, {"id": name, "player": name, "amount": 10**9}
            )
            reply = yield self.front.request("POST /v1/player-tokens", platform, {"player": name})
            self.tokens[name] = json.loads(reply.partition(b"\r\n\r\n")[2])["token"]

        await self.pool.run([seat(name) for name in self.names])

    async def next_round(self) -> None:
        self.round = (await asyncio.to_thread(self.table.wait_for, "betting"))["round"]
        await asyncio.sleep(0.5)

    async def land(self, pocket: str = "17") -> float:
        """Spins, and returns the time of the last sensor byte."""
        hand = self.table.hand
        hand.spin(pocket)
        last_line = hand.run_up_to(Landed)
        await asyncio.sleep(1.2)  # of the many that a ball runs
        landed = time.perf_counter()
        hand.write(last_line)
        hand.rest()
        return landed

    async def spin(self, pocket: str = "17", mark: bytes = SETTLED) -> float:
        """Seconds from the last sensor byte until every stream has had that."""
        landed = await self.land(pocket)
        return await Stream.expect(self.streams, mark).finished_at() - landed

    async def play(self, over_seconds: float = 0, as_terminal: bool = False) -> Round:
        await self.next_round()
        scripts = self.requests(as_terminal)
        if over_seconds:  # each player's bets lie seconds apart
            scripts = [[script[number]] for number in range(BETS_EACH) for script in scripts]
        bet_seconds = await self.bet(scripts, over_seconds)
        self.slowest_reply = max(seconds for _, seconds in self.pool.waits)
        return Round(bet_seconds, await self.spin())

    async def decide(self) -> float:
        """Seconds from a zero until all have chosen, each as soon as they may."""
        await self.next_round()
        await self.bet(self.requests())
        choices = [
            {
                "id": self.bet_id(name, BETS_EACH),
                "bet": self.bet_id(name, 0),
                "choice": ("half", "prison")[number % 2],
            }
            for number, name in enumerate(self.names)
        ]
        scripts = [
            [self.front.request("POST /v1/decisions", *each)]
            for each in zip(self.tokens.values(), choices, strict=True)
        ]
        return await self.spin("0", b"decisions_opened") + await self.bet(scripts)

    async def come_back(self, restart: bool) -> float:
        """All miss a round, and then connect at once. Seconds until each has it whole, and once."""
        await self.next_round()
        self.hang_up()
        self.streams, seen = [], self.table.get(f"/v1/rounds/{self.round}")["events"][0]["seq"]
        await self.bet(self.requests())
        await self.land()
        await asyncio.to_thread(self.table.wait_for_round, self.round)
        if restart:
            await asyncio.to_thread(self.table.kill)
            await asyncio.to_thread(self.table.start)
            await self.connect()
        resume = f"Last-Event-ID: {seen}\r\n"
        self.streams = [
            Stream(self.front.request("GET /v1/events?table=true", token, header=resume), keep=True)
            for token in self.tokens.values()
        ]
        told, started = Stream.expect(self.streams, SETTLED), time.perf_counter()
        await self.front.connect(self.streams, at_once=len(self.streams))
        seconds = await told.finished_at() - started
        for name, stream in zip(self.names, self.streams, strict=True):
            self._check(name, b"".join(stream.received).partition(SETTLED)[0])
        return seconds

    def _check(self, name: str, received: bytes) -> None:
        types = re.findall(rb'"type":"(\w+)"', received)
        bets = [each.decode() for each in re.findall(rb'"id":"(p-[^"]+)"', received)]
        expected = [*[b"bets_accepted"] * BETS_EACH, b"bets_closed", b"ball_launched", b"result"]
        if types != expected or bets != [self.bet_id(name, number) for number in range(BETS_EACH)]:
            raise RuntimeError(f"{name} was sent {received!r}")


def run(work: Coroutine[Any, Any, Any]) -> Any:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # or the clients' pauses would count against the table
    try:
        return uvloop.run(work)
    finally:
        gc.enable()


@contextlib.asynccontextmanager
async def seated(
    table: BenchTable, players: int, front: Front | None = None, connections: int = MOST_CONNECTIONS
) -> AsyncIterator[CrowdedTable]:
    with table:
        crowd = CrowdedTable(table, players, front)
        await crowd.connect(connections)
        await crowd.seat()
        await crowd.listen(MOST_PLAYERS)
        yield crowd
        crowd.leave()


def median_round(rounds: list[Round]) -> Round:
    return Round(*map(median, zip(*rounds, strict=True)))


async def play_rounds(table: BenchTable, players: int, front: Front | None = None) -> tuple[Round, float]:
    """The median round, and the service's memory at its peak."""
    async with seated(table, players, front) as crowd:
        table.open()
        return median_round([await crowd.play() for _ in range(ROUNDS)]), table.megabytes("VmHWM")


class Overload(NamedTuple):
    answers: Counter[str]
    slowest_staff_seconds: float
    slowest_refusal_seconds: float
    closed_late_seconds: float


async def overload(crowd: CrowdedTable, betting_seconds: float) -> Overload:
    """Every player bets without a pause, from the opening until the timer has closed the round."""

    def restless(name: str) -> Script:
        for number in itertools.count():
            body = {
                "round": 1,
                "bets": [{"id": crowd.bet_id(name, number), "player": name, "on": "red", "stake": 500}],
            }
            yield from _bet(crowd.front.request("POST /v1/bets", crowd.tokens[name], body), crowd.answers)
            if time.monotonic() > until:
                return

    table, (ours, theirs) = crowd.table, multiprocessing.Pipe()
    staff = (table.url, table.headers("supervisor"), theirs)
    multiprocessing.get_context("spawn").Process(target=_watch_as_staff, args=staff, daemon=True).start()
    await asyncio.to_thread(ours.recv)
    await asyncio.to_thread(table.open)
    until = time.monotonic() + betting_seconds + 1
    await crowd.pool.run([restless(name) for name in crowd.names])
    ours.send("stop")
    opened, closed = table.get("/v1/rounds/1")["events"][:2]
    late = datetime.fromisoformat(closed["at"]) - datetime.fromisoformat(opened["closes_at"])
    refusals = [seconds for status, seconds in crowd.pool.waits if status != b"200"]
    return Overload(crowd.answers, ours.recv(), max(refusals, default=0), late.total_seconds())


def _watch_as_staff(url: str, headers: dict[str, str], pipe: Connection) -> None:
    slowest = 0.0
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
        client.get("/v1/table")
        pipe.send("ready")
        while not pipe.poll(0.1):
            for path in ("/v1/table", "/v1/rounds?limit=20"):
                started = time.perf_counter()
                client.get(path).raise_for_status()
                slowest = max(slowest, time.perf_counter() - started)
    pipe.send(slowest)
