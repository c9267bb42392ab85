"""Each measurement of the real service."""

import multiprocessing
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from drivers.readings import Landed, Launched
from simulators.live import LiveTable
from tests.benchmarks import workload
from tests.benchmarks.rig import BenchTable, Bettor, Subscriber, subscribe_many

PAUSE_SECONDS = 0.05  # before each timed byte: a real ball gives the controller far longer
SUBSCRIBERS = 200
BETTORS = 2


@dataclass(frozen=True)
class BigRound:
    take_seconds: float
    settle_seconds: float
    megabytes: float  # that the process grew by, at its peak
    bytes_a_bet: float


def _watch(table: LiveTable) -> Subscriber:
    return Subscriber(table.config.api.listen, table.tokens["viewer"])


def _land(table: BenchTable, subscriber: Subscriber, event: str, pause: float = PAUSE_SECONDS) -> float:
    """Seconds from the spin's last byte to that event."""
    last_line = table.hand.run_up_to(Landed)
    time.sleep(pause)
    started = time.perf_counter()
    table.hand.write(last_line)
    seconds = subscriber.wait_for(event) - started
    table.hand.rest()
    return seconds


def _bet(bettor: Bettor, bodies: list[bytes], expected: int) -> float:
    started = time.perf_counter()
    accepted = sum(map(bettor.send, bodies))
    seconds = time.perf_counter() - started
    if accepted != expected:
        raise RuntimeError(f"only {accepted} of {expected} bets were accepted")
    return seconds


def big_round(folder: Path, bets: int = workload.BETS, random_ids: bool = False) -> BigRound:
    bodies = [Bettor.body(1, batch) for batch in workload.batches("bet", bets, random_ids)]
    with BenchTable(folder, result_seconds=4) as table:
        table.seat(workload.PLAYERS)
        subscriber, resting = _watch(table), table.megabytes()
        take_seconds = _bet(Bettor(table), bodies, bets)
        table.hand.spin()
        settle_seconds = _land(table, subscriber, "round_settled", pause=1)
        grown = table.megabytes("VmHWM") - resting
        table.terminate()
    return BigRound(take_seconds, settle_seconds, grown, table.config.journal_path.stat().st_size / bets)


@dataclass(frozen=True)
class Correction:
    seconds: float
    held_seconds: float


def correction(folder: Path) -> Correction:
    """The thread's time is all that it spent while a request was open, its usual work included."""
    with BenchTable(folder, result_seconds=3600) as table:
        table.seat(workload.PLAYERS)
        subscriber = _watch(table)
        _bet(Bettor(table), [Bettor.body(1, batch) for batch in workload.batches("bet")], workload.BETS)
        table.hand.spin("17")
        _land(table, subscriber, "round_settled")
        time.sleep(1)
        wanted = {"result": {"pocket": "20"}}
        started, before = time.perf_counter(), table.table_thread_seconds()
        preview = table.post("supervisor", "/v1/rounds/1/corrections/preview", **wanted)["preview"]
        between = table.table_thread_seconds()
        table.post(
            "supervisor", "/v1/rounds/1/corrections", id="1", reason="Video", preview=preview, **wanted
        )
        held = max(between - before, table.table_thread_seconds() - between)
        return Correction(time.perf_counter() - started, held)


def _small_rounds(table: BenchTable, subscriber: Subscriber, count: int, pause: float) -> list[float]:
    bettor, first, times = Bettor(table), table.wait_for("betting")["round"], []
    for number in range(first, first + count):
        _bet(bettor, [Bettor.body(number, batch) for batch in workload.batches(f"{number:06}", 10)], 10)
        table.hand.spin()
        times.append(_land(table, subscriber, "result", pause))
        subscriber.wait_for("round_opened")
    return times


def result_times(table: BenchTable, samples: int) -> list[float]:
    return _small_rounds(table, _watch(table), samples, PAUSE_SECONDS)


def result_latency(folder: Path, samples: int) -> list[float]:
    with BenchTable(folder) as table:
        table.seat(10)
        return result_times(table, samples)


def closing_latency(folder: Path, samples: int) -> list[float]:
    """From the byte that proves a launch to `bets_closed` at the last subscriber, with bets pouring in."""
    spawn = multiprocessing.get_context("spawn")
    ready, times = spawn.Event(), []
    with BenchTable(folder) as table, ThreadPoolExecutor(BETTORS) as pool:
        table.seat(workload.PLAYERS)
        crowd = (table.config.api.listen, table.tokens["viewer"], SUBSCRIBERS - 1, ready)
        spawn.Process(target=subscribe_many, args=crowd, daemon=True).start()
        ready.wait()
        subscriber = _watch(table)
        for number in range(1, samples + 1):
            bodies = [Bettor.body(number, batch) for batch in workload.batches(f"{number:06}")]
            closed = threading.Event()
            table.hand.spin()
            launch_line = table.hand.run_up_to(Launched)
            pouring = [pool.submit(_pour, table, bodies[each::BETTORS], closed) for each in range(BETTORS)]
            time.sleep(random.uniform(0.2, 0.5))
            started = time.perf_counter()
            table.hand.write(launch_line)
            times.append(subscriber.wait_for("bets_closed") - started)
            closed.set()
            if not all(bettor.result() for bettor in pouring):
                raise RuntimeError("the bets ran out before the launch, so the table was not under load")
            _land(table, subscriber, "round_opened")
    return times


def _pour(table: BenchTable, bodies: list[bytes], closed: threading.Event) -> bool:
    bettor = Bettor(table)
    for body in bodies:
        if closed.is_set():
            return True
        bettor.send(body)
    return False


def start_seconds(folder: Path) -> float:
    """From starting the process to its first answer, after a kill."""
    times = []
    with LiveTable(folder, "red_dog") as table:
        for _ in range(5):
            table.kill()
            started = time.perf_counter()
            table.start()
            times.append(time.perf_counter() - started)
    return statistics.median(times)


@dataclass(frozen=True)
class Idle:
    cpu_share: float
    megabytes: list[float]  # after each tenth of the rounds
    bytes_a_round: float


def idle(folder: Path, rounds: int, seconds: float = 30) -> Idle:
    with BenchTable(folder, result_seconds=0) as table:
        table.seat(10)
        subscriber, megabytes = _watch(table), []
        for _ in range(10):
            _small_rounds(table, subscriber, rounds // 10, pause=0)
            megabytes.append(table.megabytes())
        time.sleep(2)
        before = table.cpu_seconds()
        time.sleep(seconds)
        share = (table.cpu_seconds() - before) / seconds
        table.terminate()
    return Idle(share, megabytes, table.config.journal_path.stat().st_size / rounds)
