"""A round of a million bets, against the median of three rounds of 100,000."""

from collections.abc import Iterator
from statistics import median

from tests.benchmarks import measures, workload
from tests.benchmarks.rows import Folders, Row, against, verdict


def rows(folder: Folders) -> Iterator[Row]:
    rounds = [measures.big_round(folder()) for _ in range(3)]
    large = measures.big_round(folder(), 10 * workload.BETS)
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
