"""A seeded mix of 100,000 bets from 2,000 players, in batches of 1,000 sent one after another.

A time is the median of seven rounds. Each has F measured beside it, since a shared machine's speed drifts.
"""

from collections.abc import Iterator
from statistics import median

from tests.benchmarks import floors, measures
from tests.benchmarks.rows import Folders, Row, against, timed

ROUNDS_TIMED = 7


def rows(folder: Folders) -> Iterator[Row]:
    pairs = [(floors.sqlite_seconds(folder()), measures.big_round(folder())) for _ in range(ROUNDS_TIMED)]
    floor, rounds = median(seconds for seconds, _ in pairs), [each for _, each in pairs]
    yield timed("F: bare SQLite, 100,000 rows in 100 durable commits", floor)
    yield against("penny-ante, 100,000 payouts in memory", floors.penny_ante_seconds(), floor, "F")
    yield against("Take 100,000 bets", median(each.take_seconds for each in rounds), floor, "F", 3)
    settle = median(each.settle_seconds for each in rounds)
    yield against("Last sensor byte to `round_settled`", settle, floor, "F", 0.1)
    yield "Journal, for each of those bets", f"{rounds[0].bytes_a_bet:.0f} bytes", "", ""
    floor = floors.sqlite_seconds(folder(), random_ids=True)
    yield timed("U: as F, with random UUIDs for ids", floor)
    taken = measures.big_round(folder(), random_ids=True)
    yield against("Take 100,000 bets with such ids", taken.take_seconds, floor, "U")
