"""The shipped nginx with TLS, and three nats-server nodes. Each gateway must get every event once."""

import asyncio
import time
from collections.abc import Iterator

from tests.benchmarks import gateways, workload
from tests.benchmarks.crowd import (
    ROUNDS,
    CrowdedTable,
    Round,
    median_round,
    play_rounds,
    run,
)
from tests.benchmarks.crowd_clients import Front
from tests.benchmarks.rig import BenchTable, Bettor
from tests.benchmarks.rows import Folders, Row, duration, timed
from tests.support.network import nats
from tests.support.network.nginx import ProxiedTable

GATEWAYS = 10


class _ProxiedBench(ProxiedTable, BenchTable):
    pass


def rows(folder: Folders) -> Iterator[Row]:
    table = _ProxiedBench(folder(), result_seconds=1)
    played, _ = run(play_rounds(table, 2000, Front(*table.front, table.prefix, table.trust)))
    yield timed("Through nginx and TLS, 2,000 players: 10,000 single bets", played.bet_seconds)
    yield timed("Through nginx and TLS, 2,000 players: the last is told", played.told_seconds)
    with nats.cluster(folder()) as nodes:
        servers = [node.url for node in nodes.values()]
        with BenchTable(folder(), result_seconds=1, nats={"servers": servers, "replicas": 3}) as table:
            nats.ask(servers, lambda jetstream: jetstream.stream_info("TABLESIDE"))
            taken, told = median_round(run(_through_gateways(table, servers)))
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
