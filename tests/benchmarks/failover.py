"""What a replica costs a table, and how long a takeover takes, against three nats-servers on this machine."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.adapters.nats.broker import connected
from controller.adapters.nats.replica.stream import places_in, replica_stream
from controller.adapters.nats.settings import NatsSection
from simulators.live import LiveTable, wait_until
from tests.benchmarks import long_journal, measures, workload
from tests.benchmarks.rig import BenchTable, Bettor
from tests.support.network.nats import ask, cluster

CLIENTS = 8
BARE_BYTES = 500  # about one bet's message
LONG_SECONDS = 7200


def _spread(times: list[float]) -> str:
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"median {statistics.median(times) * 1000:.2f} ms, p99 {p99 * 1000:.2f} ms"


def _nats(urls: list[str], replica: str) -> dict[str, Any]:
    return {"servers": urls, "replicas": 3, "replica": replica}


def bare_publish(urls: list[str], samples: int) -> None:
    ask(urls, lambda jetstream: jetstream.add_stream(name="BARE", subjects=["bare"], num_replicas=3))

    async def publish() -> list[float]:
        times = []
        async with connected(NatsSection(servers=urls), "benchmark") as broker:
            for _ in range(samples):
                started = time.perf_counter()
                await broker.jetstream.publish("bare", bytes(BARE_BYTES))
                times.append(time.perf_counter() - started)
        return times

    print(f"A bare JetStream publish: {_spread(asyncio.run(publish()))}")


def _single_bets(table: BenchTable, tag: str, count: int) -> list[float]:
    bettor, times = Bettor(table), []
    slips = (
        slip | {"player": workload.player_names(1)[0]}
        for each in workload.batches(tag, count)
        for slip in each
    )
    for body in [Bettor.body(1, [slip]) for slip in slips]:
        started = time.perf_counter()
        if not bettor.send(body):
            raise RuntimeError("a bet was not accepted")
        times.append(time.perf_counter() - started)
    return times


def costs(folder: Path, urls: list[str], replica: str, samples: int) -> None:
    """The table publishes to the floor in each case, so that only the replica differs."""
    nats = _nats(urls, replica) | {"stream": replica.upper(), "subject_prefix": replica}
    with BenchTable(folder, nats=nats) as table, ThreadPoolExecutor(CLIENTS) as pool:
        wait_until(lambda: not table.view["fault"], "the replica")
        table.seat(10)
        table.wait_for("betting")
        replies = _single_bets(table, "alone", samples)
        started = time.perf_counter()
        list(pool.map(lambda client: _single_bets(table, f"with{client}", samples // 2), range(CLIENTS)))
        rate = CLIENTS * (samples // 2) / (time.perf_counter() - started)
        results = measures.result_times(table, samples // 10)
    print(f"replica = {replica}")
    print(f"  a bet's reply: {_spread(replies)}")
    print(f"  the last byte to the result: {_spread(results)}")
    print(f"  single bets from {CLIENTS} clients: {rate:,.0f} a second")
    if replica == "sync":
        print(
            f"  fetching the stream that this left: {asyncio.run(_fetch_rate(table)):,.0f} messages a second"
        )


async def _fetch_rate(table: LiveTable) -> float:
    assert table.config.nats
    async with replica_stream(table.config.nats, table.config.table.id, "benchmark") as stream:
        places, started = places_in(await stream.info()), time.perf_counter()
        async for _ in stream.read(places):
            pass
    return len(places) / (time.perf_counter() - started)


def _command(table: LiveTable, name: str) -> list[str]:
    return [sys.executable, *table.program, name, "--config", str(table.config_path)]


def _take_over(table: LiveTable, kind: str) -> None:
    started = time.perf_counter()
    subprocess.run(_command(table, "takeover"), check=True, stdout=subprocess.DEVNULL)
    taken = time.perf_counter()
    with table:
        table.buy_in("player", 1)
        playing = time.perf_counter()
    print(f"  {kind} takeover: {taken - started:.1f} s, and {playing - taken:.1f} s more to the first buy-in")


def takeovers(folder: Path, urls: list[str], rounds: int) -> None:
    long_journal.build(folder / "old", rounds)
    old, cold, warm = (
        LiveTable(folder / name, "red_dog", nats=_nats(urls, "async" if name == "old" else "sync"))
        for name in ("old", "cold", "warm")
    )
    print(f"A journal of {rounds:,} rounds, {old.config.journal_path.stat().st_size / 1e6:.0f} MB")
    log = folder / "spare.log"
    with log.open("wb") as file, subprocess.Popen(_command(warm, "spare"), stderr=file) as spare:
        try:
            with old:
                health = f"{old.metrics_url}/healthz"
                wait_until(
                    lambda: not old.http.get(health).json()["replica"]["lag_records"],
                    "the past",
                    LONG_SECONDS,
                )
            wait_until(lambda: "has caught up" in log.read_text(), "the spare", LONG_SECONDS)
            _take_over(warm, "warm")
        finally:
            spare.kill()
    _take_over(cold, "cold")


def main(
    samples: Annotated[
        int, typer.Option(min=20, help="Bets that are timed, and ten times the spins.")
    ] = 1000,
    rounds: Annotated[int, typer.Option(min=1000, help="Of the journal that is taken over.")] = 100_000,
    sync_always: Annotated[
        bool, typer.Option(help="Set sync_interval, which needs nats-server 2.10.")
    ] = False,
) -> None:
    Path("build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir="build") as name:  # /tmp may be memory
        folder = Path(name).absolute()
        print(subprocess.check_output(["nats-server", "--version"], text=True).strip())
        with cluster(folder, "sync_interval: always" if sync_always else "") as nodes:
            urls = [node.url for node in nodes.values()]
            bare_publish(urls, samples)
            for replica in ("off", "async", "sync"):
                costs(folder / replica, urls, replica, samples)
            takeovers(folder, urls, rounds)


if __name__ == "__main__":
    typer.run(main)
