"""Processor use and memory. Memory is the sum of both processes', so shared pages count twice."""

from collections.abc import Iterator

from tests.benchmarks import measures
from tests.benchmarks.rows import Folders, Row, verdict

IDLE_ROUNDS = 10_000


def rows(folder: Folders) -> Iterator[Row]:
    idle = measures.idle(folder(), IDLE_ROUNDS)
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
