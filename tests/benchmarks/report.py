"""Runs the benchmark and prints each figure beside its floor and its target, as a Markdown table."""

import os
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles

import apsw

from tests.benchmarks import crowd_report, floors, long_journal, measures, workload
from tests.benchmarks.rows import Row, against, timed, verdict

FOLDER = Path("build/bench")  # on the checkout's disk: /tmp may be memory, where a commit costs nothing
BIG_ROUNDS = 7
LATENCY_SAMPLES = 1000
LONG_JOURNAL_ROUNDS = 1_000_000
IDLE_ROUNDS = 10_000


def _p99(times: list[float]) -> float:
    return quantiles(times, n=100)[-1]


class Benchmark:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._floors: list[float] = []

    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    @cached_property
    def _relay(self) -> list[float]:
        return floors.bare_relay_seconds(self._scratch, LATENCY_SAMPLES, measures.PAUSE_SECONDS)

    @cached_property
    def _big_rounds(self) -> list[measures.BigRound]:
        """Each has F measured beside it, since a shared machine's speed drifts."""
        rounds = []
        for _ in range(BIG_ROUNDS):
            self._floors.append(floors.sqlite_seconds(self._scratch))
            rounds.append(measures.big_round(self._folder()))
        return rounds

    def bets(self) -> Iterator[Row]:
        rounds, floor = self._big_rounds, median(self._floors)
        yield timed("F: bare SQLite, 100,000 rows in 100 durable commits", floor)
        yield against("penny-ante, 100,000 payouts in memory", floors.penny_ante_seconds(), floor, "F")
        yield against("Take 100,000 bets", median(each.take_seconds for each in rounds), floor, "F", 3)
        settle = median(each.settle_seconds for each in rounds)
        yield against("Last sensor byte to `round_settled`", settle, floor, "F", 0.1)
        yield "Journal, for each of those bets", f"{rounds[0].bytes_a_bet:.0f} bytes", "", ""
        floor = floors.sqlite_seconds(self._scratch, random_ids=True)
        yield timed("U: as F, with random UUIDs for ids", floor)
        taken = measures.big_round(self._folder(), random_ids=True)
        yield against("Take 100,000 bets with such ids", taken.take_seconds, floor, "U")

    def correction(self) -> Iterator[Row]:
        correction = measures.correction(self._folder())
        yield timed("Preview and make a correction of 100,000 bets", correction.seconds)
        yield timed("The table's thread works for the longer of the two", correction.held_seconds, 0.05)

    def latency(self) -> Iterator[Row]:
        times = measures.result_latency(self._folder(), LATENCY_SAMPLES)
        for name, pick in (("median", median), ("p99", _p99)):
            yield timed(f"B: bare pty, commit and socket, {name}", pick(self._relay))
            yield against(f"Last sensor byte to `result`, {name}", pick(times), pick(self._relay), "B", 3)

    def load(self) -> Iterator[Row]:
        times, floor = measures.closing_latency(self._folder(), 20), median(self._relay)
        yield against("Launch to `bets_closed` under load, median", median(times), floor, "B", 50)
        yield against("The same, slowest of 20", max(times), floor, "B", 50)

    def scale(self) -> Iterator[Row]:
        rounds, large = self._big_rounds, measures.big_round(self._folder(), 10 * workload.BETS)
        take, settle = (
            median(each.take_seconds for each in rounds),
            median(each.settle_seconds for each in rounds),
        )
        yield against("Take 1,000,000 bets", large.take_seconds, take, "times", 12)
        yield against("Settle them", large.settle_seconds, settle, "times", 12)
        ratio = large.megabytes / median(each.megabytes for each in rounds)
        yield (
            "Memory for them",
            f"{large.megabytes:.0f} MB",
            f"{ratio:.3g} times",
            verdict("12 times", ratio <= 12),
        )

    def crowd(self) -> Iterator[Row]:
        return crowd_report.curve(self._folder, FOLDER / "crowd.svg")

    def rush(self) -> Iterator[Row]:
        return crowd_report.rush(self._folder)

    def audience(self) -> Iterator[Row]:
        return crowd_report.audience(self._folder)

    def start(self) -> Iterator[Row]:
        long = FOLDER / "long-journal"  # kept between runs: it takes minutes to build
        long_journal.build(long, LONG_JOURNAL_ROUNDS)
        empty = measures.start_seconds(self._folder())
        yield timed("Start-up, empty journal", empty)
        yield against("Start-up, 1,000,000 rounds", measures.start_seconds(long), empty, "times", 2)

    def idle(self) -> Iterator[Row]:
        idle = measures.idle(self._folder(), IDLE_ROUNDS)
        yield "Idle processor", f"{idle.cpu_share:.2%} of a core", "", verdict("1%", idle.cpu_share < 0.01)
        first, middle, last = (idle.megabytes[index] for index in (0, 4, 9))
        flat = verdict("100 MB and flat", last < 100 and last < middle * 1.02)
        yield (
            "Memory after 1,000, 5,000 and 10,000 rounds",
            f"{first:.1f}, {middle:.1f}, {last:.1f} MB",
            "",
            flat,
        )
        yield "Journal, for each round of ten bets", f"{idle.bytes_a_round:.0f} bytes", "", ""


def main(asked: list[str]) -> None:
    parts = "bets correction latency load scale crowd rush audience start idle".split()
    if unknown := set(asked) - set(parts):
        sys.exit(f"There is no part {', '.join(sorted(unknown))}. Choose from {', '.join(parts)}.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    machine = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"{machine}, Python {sys.version.split()[0]}, SQLite {apsw.sqlite_lib_version()}\n")
    print("| Work | Figure | Ratio | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        benchmark = Benchmark(Path(scratch).resolve())
        for part in asked or parts:
            for row in getattr(benchmark, part)():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
