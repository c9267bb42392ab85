"""From the byte that proves a launch to `bets_closed`, with two batch senders and 200 subscribers."""

from collections.abc import Iterator
from statistics import median

from tests.benchmarks import floors, measures
from tests.benchmarks.rows import Folders, Row, against


def rows(folder: Folders) -> Iterator[Row]:
    floor = median(floors.bare_relay_seconds(folder(), 200, measures.PAUSE_SECONDS))
    times = measures.closing_latency(folder(), 20)
    yield against("Launch to `bets_closed` under load, median", median(times), floor, "B", 50)
    yield against("The same, slowest of 20", max(times), floor, "B", 50)
