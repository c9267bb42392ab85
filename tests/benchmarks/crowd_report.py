"""The benchmark's parts in which a crowd plays."""

import asyncio
import contextlib
import gc
import resource
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import uvloop
from matplotlib.figure import Figure

from tests.benchmarks import gateways, workload
from tests.benchmarks.crowd import BETS_EACH, MOST_CONNECTIONS, CrowdedTable, Round, bare_rounds, overload
from tests.benchmarks.crowd_clients import Front
from tests.benchmarks.rig import BenchTable, Bettor
from tests.benchmarks.rows import Row, against, duration, timed, verdict
from tests.support.network import nats
from tests.support.network.nginx import ProxiedTable

SIZES = (100, 500, 2000, 5000, 10_000)
MOST = SIZES[-1]
ROUNDS = 3
BETTING_SECONDS = 15
GATEWAYS = 10

Folders = Callable[[], Path]


def _run(work: Coroutine[Any, Any, Any]) -> Any:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # or the clients' pauses would count against the table
    try:
        return uvloop.run(work)
    finally:
        gc.enable()


@contextlib.asynccontextmanager
async def _seated(
    table: BenchTable, players: int, front: Front | None = None, connections: int = MOST_CONNECTIONS
) -> AsyncIterator[CrowdedTable]:
    with table:
        crowd = CrowdedTable(table, players, front)
        await crowd.connect(connections)
        await crowd.seat()
        await crowd.listen(MOST)
        yield crowd
        crowd.leave()


def _median(rounds: list[Round]) -> Round:
    return Round(*map(median, zip(*rounds, strict=True)))


async def _play(table: BenchTable, players: int, front: Front | None = None) -> tuple[Round, float]:
    """The median round, and the service's memory at its peak."""
    async with _seated(table, players, front) as crowd:
        table.open()
        return _median([await crowd.play() for _ in range(ROUNDS)]), table.megabytes("VmHWM")


def curve(folder: Folders, plot: Path) -> Iterator[Row]:
    floors, played = [], []
    for players in SIZES:
        bare = _median(_run(bare_rounds(folder(), players, ROUNDS)))
        ours, megabytes = _run(_play(BenchTable(folder(), result_seconds=1), players))
        floors.append(bare)
        played.append(ours)
        bets = f"{players:,} players: {players * BETS_EACH:,} single bets", ours.bet_seconds
        told = f"{players:,} players: the last is told", ours.told_seconds
        for work, floor, times, seconds in ((bets, bare[0], 3, BETTING_SECONDS), (told, bare[1], 2, 1)):
            row = against(*work, floor, "times bare", times if players == 2000 else None)
            yield (*row[:3], timed(*work, seconds)[3]) if players == MOST else row
    yield (
        f"{MOST:,} players: peak memory",
        f"{megabytes:.0f} MB",
        "",
        verdict("1 GB", megabytes < 1000),
    )
    _plot(plot, {"tableside": played, "bare server": floors})


def _plot(path: Path, curves: dict[str, list[Round]]) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    titles = ("Five single bets from each player", "From the result to the last player")
    for part, axes in enumerate(figure.subplots(1, 2)):
        for (name, rounds), style in zip(curves.items(), ("o-", "s--"), strict=True):
            axes.plot(SIZES, [each[part] for each in rounds], style, label=name)
        axes.set(title=titles[part], xlabel="players", ylabel="seconds", xlim=0, ylim=0)
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path)


def rush(folder: Folders) -> Iterator[Row]:
    yield from _run(_other_rounds(folder()))
    yield from _run(_too_many(folder()))


async def _other_rounds(folder: Path) -> list[Row]:
    async with _seated(BenchTable(folder, result_seconds=1), MOST) as crowd:
        crowd.table.open()
        spread = await crowd.play(over_seconds=BETTING_SECONDS - 1)
        rows = [
            timed("50,000 single bets, spread evenly over 14 s", spread.bet_seconds, BETTING_SECONDS),
            timed("The slowest reply among them", crowd.slowest_reply),
        ]
        tapped = await crowd.play(as_terminal=True)
        decision_seconds = crowd.table.view["rules"]["decision_seconds"]
        return [
            *rows,
            timed("50,000 taps, as the terminal sends them", tapped.bet_seconds, BETTING_SECONDS),
            timed("From a zero until 10,000 have chosen", await crowd.decide(), decision_seconds),
            timed("10,000 reconnect a round behind", await crowd.come_back(restart=False), 10),
            timed("The same after a restart", await crowd.come_back(restart=True), 10),
        ]


async def _too_many(folder: Path) -> list[Row]:
    table = BenchTable(folder, result_seconds=1, betting_seconds=BETTING_SECONDS)
    async with _seated(table, 2 * MOST, connections=2 * MOST_CONNECTIONS) as crowd:
        seen = await overload(crowd, BETTING_SECONDS)
    answers = ", ".join(f"{count:,} {answer}" for answer, count in seen.answers.most_common())
    heard = "wheel_not_heard" not in seen.answers
    return [
        ("Overload: answers", answers, "", verdict("the wheel is heard", heard)),
        timed("Overload: betting closes late by", seen.closed_late_seconds, 0.1),
        timed("Overload: the slowest answer to staff", seen.slowest_staff_seconds, 0.5),
        timed("Overload: the slowest 429 or 503", seen.slowest_refusal_seconds),
    ]


class _ProxiedBench(ProxiedTable, BenchTable):
    pass


def audience(folder: Folders) -> Iterator[Row]:
    table = _ProxiedBench(folder(), result_seconds=1)
    played, _ = _run(_play(table, 2000, Front(*table.front, table.prefix, table.trust)))
    yield timed("Through nginx and TLS, 2,000 players: 10,000 single bets", played.bet_seconds)
    yield timed("Through nginx and TLS, 2,000 players: the last is told", played.told_seconds)
    with nats.cluster(folder()) as nodes:
        servers = [node.url for node in nodes.values()]
        with BenchTable(folder(), result_seconds=1, nats={"servers": servers, "replicas": 3}) as table:
            nats.ask(servers, lambda jetstream: jetstream.stream_info("TABLESIDE"))
            taken, told = _median(_run(_through_gateways(table, servers)))
    yield f"With {GATEWAYS} gateways on NATS: 100,000 bets in batches", duration(taken), "", ""
    yield timed(f"With {GATEWAYS} gateways on NATS: the last has the settlement", told)


async def _through_gateways(table: BenchTable, servers: list[str]) -> list[Round]:
    table.seat(workload.PLAYERS)
    crowd, bettor, played = CrowdedTable(table, 0), Bettor(table), []
    async with gateways.following(servers, GATEWAYS) as followers:
        for _ in range(ROUNDS):
            await crowd.next_round()
            bodies = [Bettor.body(crowd.round, batch) for batch in workload.batches(str(crowd.round))]
            started = time.perf_counter()
            if await asyncio.to_thread(sum, map(bettor.send, bodies)) != workload.BETS:
                raise RuntimeError("not every bet was accepted")
            taken = time.perf_counter() - started
            await asyncio.sleep(3)  # a ball runs for longer
            landed = await crowd.land()
            came = [await asyncio.wait_for(each.settlements.get(), 60) for each in followers]
            played.append(Round(taken, max(came) - landed))
    return played
